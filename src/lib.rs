mod feature;
mod plan;
mod step;
mod run;
mod property;
