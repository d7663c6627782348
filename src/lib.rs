mod feature;
mod plan;
mod step;
