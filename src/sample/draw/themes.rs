//! The themes of samples, and the order in which they take turns.

use super::Guide;
use crate::sample::space::Space;

/// The leaning that the values of one sample share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Theme {
    /// Values are uniform, with no leaning at all.
    Plain,
    /// Each value has a leaning of its own.
    Mixed,
    /// Values are at their bounds or at zero.
    Edges,
    /// Every value is at its lower bound.
    Least,
    /// Every value is at its upper bound.
    Greatest,
    /// Every number is one of a few special ones, for a bug that needs several of those at once.
    Special,
    /// A text or a list of open length is long.
    Long,
    /// Numbers are powers of two and ten, or their kin.
    Round,
    /// Values are hints or their neighbours.
    Hinted,
    /// Numbers are near hints just as they are, for a bug that needs several at once.
    Literal,
    /// One column goes through the near hints in their order, so that none is left to chance.
    Ranked,
    /// Values are of any size, and some are then made to depend on others.
    Related,
    /// The sample is a typed row, as it is or changed a little.
    Start,
    /// The sample is an entry of the corpus, as it is or changed a little.
    Corpus,
}

/// Samples go through these themes again and again, so a theme's weight is its number of places.
const ROUND: &[Theme] = {
    use Theme::*;
    &[
        Mixed, Plain, Ranked, Corpus, Plain, Round, Hinted, Edges, Plain, Related, //
        Plain, Start, Ranked, Plain, Corpus, Round, Plain, Literal, Special, Plain,
    ]
};

/// The turns of `Edges` go through these. There are few samples with every value at one bound.
const TURNS_OF_EDGES: [Theme; 10] = {
    use Theme::*;
    [Least, Greatest, Edges, Edges, Edges, Edges, Edges, Edges, Edges, Edges]
};

/// A sample's theme, and how many turns that theme has had before.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub theme: Theme,
    pub ordinal: usize,
}

impl Turn {
    pub fn of_sample(index: u64) -> Self {
        let round = (index / ROUND.len() as u64) as usize;
        let place = (index % ROUND.len() as u64) as usize;
        let theme = ROUND[place];
        let ordinal = round * places_before(ROUND.len(), theme) + places_before(place, theme);
        match theme {
            Theme::Edges => Self { theme: TURNS_OF_EDGES[ordinal % TURNS_OF_EDGES.len()], ordinal },
            _ => Self { theme, ordinal },
        }
    }

    /// Gives the turn to another theme if `guide` lacks what its own theme needs. If `space` can
    /// have long values, a tenth of the turns go to those.
    pub fn suited_to(self, space: &Space, guide: &Guide) -> Self {
        let theme = match self.theme {
            Theme::Related if space.has_long_lists => Theme::Long,
            Theme::Round if space.has_long_lists && self.ordinal % 2 == 1 => Theme::Long,
            Theme::Corpus if guide.corpus.is_empty() => Theme::Related,
            Theme::Start if guide.starts.is_empty() && self.ordinal % 2 == 1 => Theme::Special,
            Theme::Start if guide.starts.is_empty() => Theme::Related,
            Theme::Literal if guide.near.ints.len() < 2 => Theme::Hinted,
            theme => theme,
        };
        Self { theme, ..self }
    }
}

impl Theme {
    /// Returns the indexes of the samples that have this theme.
    pub fn indexes(self) -> impl Iterator<Item = u64> {
        (0..).filter(move |index| Turn::of_sample(*index).theme == self)
    }

    pub fn follows_hints(self) -> bool {
        matches!(self, Self::Hinted | Self::Literal | Self::Ranked)
    }
}

pub(super) const fn samples_for_a_turn(theme: Theme) -> usize {
    ROUND.len() / places_before(ROUND.len(), theme)
}

/// Counts the places of `theme` in a round before `end`.
const fn places_before(mut end: usize, theme: Theme) -> usize {
    let mut count = 0;
    while end > 0 {
        end -= 1;
        count += (ROUND[end] as u8 == theme as u8) as usize;
    }
    count
}

#[test]
fn a_third_of_the_turns_are_plain_and_each_theme_counts_its_own() {
    assert!(3 * places_before(ROUND.len(), Theme::Plain) >= ROUND.len());
    for theme in [Theme::Ranked, Theme::Corpus, Theme::Start] {
        let ordinals = theme.indexes().map(|index| Turn::of_sample(index).ordinal);
        assert!(ordinals.take(50).eq(0..50), "{theme:?}");
    }
}
