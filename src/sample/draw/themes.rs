//! The themes of samples, and the order in which they take turns.

use super::Guide;
use crate::sample::space::Space;

/// Names the bias, or *leaning*, that the values of one sample share.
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
    /// Every number is one of a few special ones, a text is a numeral, and bytes are a binary
    /// header.
    Special,
    /// A text or a list of open length is long.
    Long,
    /// Numbers are round, such as powers of two or ten.
    Round,
    /// Values are hints or their neighbours.
    Hinted,
    /// Numbers are exact hints from nearby code, for a bug that needs several at once.
    Literal,
    /// One column enumerates the hints from nearby code in order, so that none is missed.
    Ranked,
    /// Values are of any size, and some are then made to depend on others.
    Related,
    /// The sample is a handwritten Examples row, unchanged or mutated.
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

/// The turns of `Edges` cycle through these. `Least` and `Greatest` are rare, since they vary
/// little.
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

/// Holds the cycle of themes of one run. It spans two rounds, so that two themes can alternate.
pub(super) struct Schedule {
    /// Each place has its turn in the first two rounds, and the number of places of its theme.
    places: Vec<(Turn, usize)>,
}

impl Schedule {
    pub fn new(space: &Space, guide: &Guide) -> Self {
        Self::of(|turn| turn.suited_to(space, guide))
    }

    fn of(suited: impl Fn(Turn) -> Theme) -> Self {
        let turn_at = |themes: &[Theme], place: usize| {
            let theme = themes[place];
            Turn { theme, ordinal: count(&themes[..place], theme) }
        };
        let rounds = ROUND.repeat(2);
        let themes: Vec<_> = (0..rounds.len()).map(|at| suited(turn_at(&rounds, at))).collect();
        let places = (0..themes.len()).map(|at| (turn_at(&themes, at), count(&themes, themes[at])));
        Self { places: places.collect() }
    }

    pub fn turn(&self, index: u64) -> Turn {
        let length = self.places.len() as u64;
        let (Turn { theme, ordinal }, places) = self.places[(index % length) as usize];
        let ordinal = ((index / length) as usize).wrapping_mul(places).wrapping_add(ordinal);
        match theme {
            Theme::Edges => Turn { theme: TURNS_OF_EDGES[ordinal % TURNS_OF_EDGES.len()], ordinal },
            _ => Turn { theme, ordinal },
        }
    }
}

impl Turn {
    /// Substitutes another theme if `guide` lacks what this one needs, or if another suits `space`
    /// better. Long values get a tenth of the turns.
    fn suited_to(self, space: &Space, guide: &Guide) -> Theme {
        let is_odd = self.ordinal % 2 == 1;
        // One text or one list of bytes has nothing to be related to.
        let related = if space.is_one_string() { Theme::Special } else { Theme::Related };
        match self.theme {
            Theme::Related if space.has_long_lists => Theme::Long,
            Theme::Round if space.has_long_lists && is_odd => Theme::Long,
            Theme::Round if space.numbers >= 3 && is_odd => Theme::Special,
            Theme::Corpus if !guide.corpus.is_empty() => Theme::Corpus,
            Theme::Corpus if (space.has_strings || space.numbers > 3) && is_odd => Theme::Special,
            Theme::Start if !guide.starts.is_empty() => Theme::Start,
            Theme::Start if is_odd => Theme::Special,
            Theme::Related | Theme::Corpus | Theme::Start => related,
            Theme::Literal if guide.near.ints.len() < 2 => Theme::Hinted,
            theme => theme,
        }
    }
}

impl Theme {
    /// Returns the indexes of the samples that have this theme before any substitution.
    pub fn indexes(self) -> impl Iterator<Item = u64> {
        let schedule = Schedule::of(|turn| turn.theme);
        (0..).filter(move |index| schedule.turn(*index).theme == self)
    }

    pub fn follows_hints(self) -> bool {
        matches!(self, Self::Hinted | Self::Literal | Self::Ranked)
    }
}

pub(super) const fn samples_for_a_turn(theme: Theme) -> usize {
    ROUND.len() / count(ROUND, theme)
}

const fn count(mut themes: &[Theme], theme: Theme) -> usize {
    let mut count = 0;
    while let [first, rest @ ..] = themes {
        count += (*first as u8 == theme as u8) as usize;
        themes = rest;
    }
    count
}

#[test]
fn a_third_of_the_turns_are_plain_and_each_theme_counts_its_own() {
    let space = crate::sample::testing::space(&["text(len=0..)"]).unwrap();
    let schedule = Schedule::new(&space, &Guide::default());
    let turns = || (0..1_000).map(|index| schedule.turn(index));
    assert!(turns().filter(|turn| turn.theme == Theme::Plain).count() > 333);
    for theme in [Theme::Ranked, Theme::Special, Theme::Long] {
        let ordinals = turns().filter(|turn| turn.theme == theme).map(|turn| turn.ordinal);
        assert!(ordinals.take(100).eq(0..100), "{theme:?}");
    }
}
