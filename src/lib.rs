mod feature;
mod plan;
