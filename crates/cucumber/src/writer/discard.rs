//! Wrappers that add a no-op trait to a writer, since both sides of a [`Tee`](super::Tee) need it.

use std::ops::DerefMut;

use super::{NonTransforming, Normalized, Writer};
use super::{deref_to_writer, events_to_writer, stats_of, values_to_writer};

macro_rules! wrapper {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<Wr> {
            writer: Wr,
        }

        impl<Wr> $name<Wr> {
            /// Wraps `writer`.
            pub const fn wrap(writer: Wr) -> Self {
                Self { writer }
            }
        }

        deref_to_writer!($name<Wr>);

        impl<Wr> DerefMut for $name<Wr> {
            fn deref_mut(&mut self) -> &mut Wr {
                &mut self.writer
            }
        }

        impl<W, Wr: Writer<W>> Writer<W> for $name<Wr> {
            events_to_writer!();
        }

        impl<Wr: Normalized> Normalized for $name<Wr> {}

        impl<Wr: NonTransforming> NonTransforming for $name<Wr> {}
    };
}

wrapper! {
    /// Takes any value, and drops it.
    Arbitrary
}

impl<W, V, Wr: Writer<W>> super::Arbitrary<W, V> for Arbitrary<Wr> {
    async fn write(&mut self, _: V) {}
}

impl<W, Wr: super::Stats<W>> super::Stats<W> for Arbitrary<Wr> {
    stats_of!(writer);
}

wrapper! {
    /// Has counts, which are all 0.
    Stats
}

impl<W, V, Wr: super::Arbitrary<W, V>> super::Arbitrary<W, V> for Stats<Wr> {
    values_to_writer!();
}

impl<W, Wr: Writer<W>> super::Stats<W> for Stats<Wr> {
    stats_of!();
}
