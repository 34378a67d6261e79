//! One student's answers, packed so that items without an answer cost nothing.

/// Items are cut into *blocks* of this many.
pub const BLOCK_ITEMS: usize = 16;

/// The answers to one block of items, with its first item as the lowest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Word {
    pub block: u16,
    pub answered: u16,
    /// Never set where `answered` is not.
    pub right: u16,
}

impl Word {
    #[inline(always)]
    pub fn first_item(self) -> usize {
        usize::from(self.block) * BLOCK_ITEMS
    }

    /// Only the answers to the items among `bits`.
    #[inline]
    pub fn within(self, bits: u16) -> Self {
        Self { answered: self.answered & bits, right: self.right & bits, ..self }
    }

    /// Only the answers to the items that `keeps`, which is asked about each in order.
    #[inline]
    pub fn filter(self, mut keeps: impl FnMut(usize) -> bool) -> Self {
        let items = Row(&[self])
            .answers()
            .fold(0, |bits, (item, _)| bits | u16::from(keeps(item)) << (item % BLOCK_ITEMS));
        self.within(items)
    }
}

/// The words in which a student answered something, in the order of their blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row<'a>(pub(super) &'a [Word]);

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn words(self) -> &'a [Word] {
        self.0
    }

    #[inline]
    pub fn n_answers(self) -> usize {
        self.0.iter().map(|word| word.answered.count_ones() as usize).sum()
    }

    #[inline]
    pub fn n_right(self) -> usize {
        self.0.iter().map(|word| word.right.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_right(self, item: usize) -> bool {
        let found = self.0.binary_search_by_key(&(item / BLOCK_ITEMS), |word| word.block.into());
        found.is_ok_and(|place| self.0[place].right >> (item % BLOCK_ITEMS) & 1 == 1)
    }

    /// Each item that was answered, in order, and whether the answer was right.
    #[inline(always)]
    pub fn answers(self) -> Answers<'a> {
        Answers { words: self.0.iter(), left: Word { block: 0, answered: 0, right: 0 } }
    }
}

#[derive(Debug, Clone)]
pub struct Answers<'a> {
    words: std::slice::Iter<'a, Word>,
    /// What remains of the present word.
    left: Word,
}

impl Iterator for Answers<'_> {
    type Item = (usize, bool);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.left.answered == 0 {
            self.left = *self.words.next()?;
        }
        let bit = self.left.answered.trailing_zeros();
        self.left.answered &= self.left.answered - 1;
        Some((self.left.first_item() + bit as usize, self.left.right >> bit & 1 == 1))
    }
}
