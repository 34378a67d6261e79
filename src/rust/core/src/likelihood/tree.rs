//! The answers that rows have in common, so that their terms are summed once.

use crate::{memory, Progress, Responses, Result};

/// A node's sum is its parent's plus one term.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub parent: u32,
    /// Twice the item, plus one for a right answer.
    pub term: u32,
}

/// Items are cut into groups, and each group's answers form a tree of prefixes.
/// A row is then a leaf for the first group, and one for each other group that it answered in.
#[derive(Debug)]
pub(super) struct AnswerTree {
    /// Parents come before their children. The first is the root, which stands for no answers.
    pub nodes: Vec<Node>,
    leaves: Vec<u32>,
    /// Where each row's leaves start, and then where the last one's end.
    starts: Vec<usize>,
    group_size: usize,
}

impl AnswerTree {
    pub const ROOT: usize = 0;

    /// Larger groups mean less work per row, but more nodes to fill and to keep in the cache.
    pub fn best_group_size(rows: &Responses, line_bytes: usize) -> usize {
        const CACHE_BYTES: usize = 768 * 1024;
        const ROWS_PER_LEAF: usize = 6;
        let outcomes: usize = if rows.has_missing() { 3 } else { 2 };
        let pays = |size: &usize| {
            let leaves = outcomes.pow(*size as u32);
            let fits =
                *size <= 4 || leaves * rows.n_items().div_ceil(*size) * line_bytes <= CACHE_BYTES;
            fits && ROWS_PER_LEAF * leaves <= rows.n_students()
        };
        (2..=10).take_while(pays).last().unwrap_or(2)
    }

    pub fn new(rows: &Responses, group_size: usize, progress: Progress) -> Result<Self> {
        let n_groups = rows.n_items().div_ceil(group_size);
        let group_size = rows.n_items().div_ceil(n_groups);
        let group_starts: Vec<usize> =
            (0..rows.n_items()).map(|item| item - item % group_size).collect();
        let mut nodes = vec![Node { parent: 0, term: 0 }];
        // For each node, a slot per answer that may follow. The root's are for every item.
        let (root_slots, slots) = (2 * rows.n_items(), 2 * group_size);
        let mut children = vec![0u32; root_slots];
        let most_leaves = (rows.n_students() * n_groups).min(rows.n_students() + rows.n_answers());
        let mut leaves = memory::with_room(most_leaves)?;
        let mut starts = memory::with_room(rows.n_students() + 1)?;
        for row in rows.rows() {
            progress.check()?;
            starts.push(leaves.len());
            let (mut node, mut group_start, mut first_slot) = (Self::ROOT, 0, 0);
            for (item, right) in row.answers() {
                if item >= group_start + group_size {
                    leaves.push(node as u32);
                    (node, group_start, first_slot) = (Self::ROOT, group_starts[item], 0);
                }
                let term = 2 * item + usize::from(right);
                if children[first_slot + term] == 0 {
                    children[first_slot + term] = nodes.len() as u32;
                    nodes.push(Node { parent: node as u32, term: term as u32 });
                    children.resize(children.len() + slots, 0);
                }
                node = children[first_slot + term] as usize;
                first_slot = root_slots + (node - 1) * slots - 2 * group_start;
            }
            leaves.push(node as u32);
        }
        starts.push(leaves.len());
        Ok(Self { nodes, leaves, starts, group_size })
    }

    /// Makes the terms count only the items that occur, and returns those.
    pub fn renumber_items(&mut self, n_items: usize) -> Vec<usize> {
        let (mut items, mut places) = (Vec::new(), vec![None; n_items]);
        for node in &mut self.nodes[1..] {
            let item = node.term as usize / 2;
            let place = *places[item].get_or_insert_with(|| {
                items.push(item);
                items.len() as u32 - 1
            });
            node.term = 2 * place + node.term % 2;
        }
        items
    }

    pub fn n_rows(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn leaves(&self, row: usize) -> &[u32] {
        &self.leaves[self.starts[row]..self.starts[row + 1]]
    }

    /// Whether a node's answer is in the first group, in which every row has exactly one leaf.
    #[inline(always)]
    pub fn is_in_first_group(&self, node: Node) -> bool {
        (node.term as usize) < 2 * self.group_size
    }
}
