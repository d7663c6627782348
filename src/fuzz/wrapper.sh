#!/bin/sh
# Cargo runs this in place of rustc for each crate of the workspace.

case "$CARGO_PKG_NAME:$CARGO_CRATE_NAME" in
# Cargo or a build script is asking what the compiler can do.
*:) exec "$@" ;;
# Our own libraries may be members too.
gherkin-trials:gherkin_trials | gherkin-trials-cucumber:cucumber) exec "$@" ;;
gherkin-trials-coverage:* | gherkin-trials-macros:*) exec "$@" ;;
esac

# Without optimisation a crate borrows generic code, such as the `==` of `Option<u8>`, from any
# dependency that has it, where it is not instrumented. No stable flag turns that off.
export RUSTC_BOOTSTRAP=1
own_generics=-Zshare-generics=no

# With optimisation short texts are compared in line, where the linker cannot wrap the call.
calls_to_memcmp="-Cllvm-args=-max-loads-per-memcmp=0 -Cllvm-args=-max-loads-per-memcmp-opt-size=0"

# Pruning also drops the comparison that ends a loop's body, as in `for .. { if a != b { return } }`.
every_comparison=-Cllvm-args=-sanitizer-coverage-prune-blocks=0

exec "$@" $own_generics $calls_to_memcmp $every_comparison \
    -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares \
    -Csymbol-mangling-version=v0 \
    -Clink-arg=-Wl,--wrap=memcmp,--wrap=bcmp \
    -Clink-arg="$0.a"
