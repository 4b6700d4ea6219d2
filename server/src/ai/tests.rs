use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::{Mark, Shape};

use super::*;

#[test]
fn the_random_level_is_uniform_over_the_empty_squares() {
    let game =
        Game::try_from((Shape::CLASSIC, Mark::X, vec![Square::new(1, 1), Square::new(0, 0)]))
            .unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut counts = BTreeMap::new();
    for _ in 0..70_000 {
        *counts.entry(choose(Level::Random, &game, &mut rng)).or_insert(0.0) += 1.0;
    }
    assert!(counts.keys().copied().eq(game.board().empty_squares()));
    let chi_squared: f64 =
        counts.values().map(|count: &f64| (count - 10_000.0).powi(2) / 10_000.0).sum();
    // With six degrees of freedom, a fair choice is above this once in a thousand trials.
    assert!(chi_squared < 22.46, "{chi_squared}");
}
