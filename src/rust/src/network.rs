//! Networks: storing them in R, and building, training and scoring with them.

use dualqnet_core::network::{
    interaction_q, Activation, Epoch, Examples, Layer, Loss, Network, Optimiser, Profiles, Score,
    Settings, Start,
};
use dualqnet_core::{Progress, Responses, Result, SkillSet};
use extendr_api::prelude::{extendr, extendr_module, Conversions, Robj};
use ndarray::Array2;

use crate::from_r::{
    self, by_row, choice, count, doubles, expected, field, flag, matrix, n_skills, number,
    optional, q_matrix, skill_sets,
};
use crate::job;
use crate::observations::responses_of;
use crate::outcome::answer;
use crate::value::{record, Value};

/// The network in a fit's `network` field, which `stored` is.
fn network_of(stored: &Robj) -> Result<Network> {
    let layers = field(stored, "layers").as_list().ok_or_else(|| expected("a list of layers"))?;
    Network::new(
        layers.values().map(|layer| layer_of(&layer)).collect::<Result<_>>()?,
        matrix::<f64>(&field(stored, "missing_weights"))?.to_owned(),
        optional(&field(stored, "profiles"), |profiles| {
            Ok(Profiles { sets: skill_sets(profiles)?, n_skills: n_skills(profiles)? })
        })?,
    )
}

fn layer_of(stored: &Robj) -> Result<Layer> {
    let (bias, names) = (field(stored, "bias"), field(stored, "activation"));
    let activations = names
        .as_str_vector()
        .and_then(|names| names.into_iter().map(Activation::from_name).collect());
    Ok(Layer {
        weights: matrix::<f64>(&field(stored, "weights"))?.to_owned(),
        bias: doubles(&bias)?.into(),
        mask: optional(&field(stored, "mask"), |mask| Ok(matrix::<i32>(mask)?.mapv(|x| x == 1)))?,
        activations: activations.ok_or_else(|| expected("names of activations"))?,
    })
}

impl From<&Layer> for Value {
    fn from(layer: &Layer) -> Self {
        record!(
            weights = layer.weights.clone(),
            bias = layer.bias.to_vec(),
            mask = layer.mask.as_ref().map(|mask| mask.mapv(i32::from)),
            activation = Value::Strings(layer.activations.iter().map(|a| a.name()).collect())
        )
    }
}

impl From<&Network> for Value {
    fn from(network: &Network) -> Self {
        record!(
            layers = network.layers().iter().map(Value::from).collect::<Vec<_>>(),
            missing_weights = network.missing_weights().clone(),
            profiles = network.profiles().map(|all| SkillSet::to_rows(&all.sets, all.n_skills))
        )
    }
}

/// What R's `history_table()` turns into a data frame.
impl From<&[Epoch]> for Value {
    fn from(history: &[Epoch]) -> Self {
        let scores = |score: fn(&Epoch) -> Option<Score>| {
            let scores: Vec<_> = history.iter().map(score).collect::<Option<_>>()?;
            let column = |part: fn(&Score) -> f64| scores.iter().map(part).collect::<Vec<_>>();
            Some(record!(
                loss = column(|score| score.loss),
                aar = column(|score| score.aar),
                par = column(|score| score.par)
            ))
        };
        record!(
            running_loss = history.iter().map(|epoch| epoch.running_loss).collect::<Vec<_>>(),
            training = scores(|epoch| epoch.training),
            validation = scores(|epoch| epoch.validation)
        )
    }
}

fn settings_of(control: &Robj) -> Result<Settings> {
    let setting = |name| field(control, name);
    Ok(Settings {
        epochs: count(&setting("epochs"))?,
        batch_size: count(&setting("batch_size"))?,
        learning_rate: number(&setting("learning_rate"))?,
        decay: number(&setting("decay"))?,
        optimiser: choice(
            &setting("optimiser"),
            &[("adam", Optimiser::Adam), ("sgd", Optimiser::GradientDescent)],
        )?,
        loss: choice(
            &setting("loss"),
            &[("squared", Loss::SquaredError), ("cross_entropy", Loss::CrossEntropy)],
        )?,
        start: choice(&setting("init"), &[("uniform", Start::Uniform), ("normal", Start::Normal)])?,
        relu_bias: optional(&setting("relu_bias"), number)?,
        centre: flag(&setting("centre"))?,
        score_training: flag(&setting("history"))?,
        seed: from_r::seed(&setting("seed"))?,
    })
}

fn untrained(design: &Robj) -> Result<Network> {
    let q = q_matrix(&field(&field(design, "test"), "q"))?;
    match field(design, "architecture").as_str() {
        Some("dual") => {
            let interactions = skill_sets(&field(design, "interactions"))?;
            Network::dual(&q, &interactions, 1, flag(&field(design, "mask_main"))?)
        }
        Some("mlp") => Network::mlp(&q),
        Some("ann") => Network::ann(&q),
        Some("deep") => Network::deep(&q, skill_sets(&field(design, "profiles"))?),
        _ => Err(expected("an architecture")),
    }
}

/// Observations in which every label is known.
fn labelled(observations: &Robj) -> Result<(Responses, Array2<f32>)> {
    let labels = by_row(&field(observations, "labels"), |label: i32| label as f32)?;
    Ok((responses_of(observations)?, labels))
}

fn examples<'a>(
    (responses, labels): &'a (Responses, Array2<f32>),
    progress: Progress,
) -> Result<Examples<'a>> {
    Examples::new(responses, labels.view(), progress)
}

/// Continues from `design$network`, or else builds the network that `design` describes.
#[extendr]
fn rust_train_network(design: Robj, training: Robj, validation: Robj, control: Robj) -> Robj {
    job::start(|| {
        let (training, validation) = (labelled(&training)?, optional(&validation, labelled)?);
        let settings = settings_of(&control)?;
        let (mut network, settings) = match optional(&field(&design, "network"), network_of)? {
            Some(network) => (network, Settings { start: Start::Current, ..settings }),
            None => (untrained(&design)?, settings),
        };
        Ok(move |progress: Progress| {
            let validation =
                validation.as_ref().map(|students| examples(students, progress)).transpose()?;
            let history = network.train(
                &examples(&training, progress)?,
                validation.as_ref(),
                &settings,
                progress,
            )?;
            let prob = network.score(&training.0, progress.part(0.0))?;
            Ok(record!(network = &network, history = history.as_slice(), prob = prob))
        })
    })
}

#[extendr]
fn rust_score_network(network: Robj, observations: Robj) -> Robj {
    job::start(|| {
        let (network, responses) = (network_of(&network)?, responses_of(&observations)?);
        Ok(move |progress: Progress| Ok(network.score(&responses, progress)?.into()))
    })
}

/// The numbers of items, skills and parameters. It fails if the network is damaged.
#[extendr]
fn rust_network_size(network: Robj) -> Robj {
    answer(|| {
        let network = network_of(&network)?;
        Ok(record!(
            items = network.n_items(),
            skills = network.n_skills(),
            parameters = network.n_parameters()
        ))
    })
}

#[extendr]
fn rust_interaction_q(q: Robj, interactions: Robj) -> Robj {
    answer(|| {
        Ok(Value::from(interaction_q(&q_matrix(&q)?, &skill_sets(&interactions)?).mapv(i32::from)))
    })
}

extendr_module! {
    mod network;
    fn rust_train_network;
    fn rust_score_network;
    fn rust_network_size;
    fn rust_interaction_q;
}
