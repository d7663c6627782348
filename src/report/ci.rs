//! Reads what a CI system says about the current job from its environment variables.

use crate::result::{CiAttempt, CiJob};

/// How one CI system names things. In each text, `{NAME}` stands for the variable `NAME`.
struct Provider {
    name: &'static str,
    /// The variables that may hold the id which all jobs and attempts of a build share.
    build: &'static [&'static str],
    /// The variables that together tell one job of a build from the others.
    job: &'static [&'static str],
    attempt: AttemptVariable,
    commit: &'static str,
    branch: &'static str,
    url: &'static str,
    repository: &'static str,
}

enum AttemptVariable {
    /// It counts up with each attempt.
    Counter(&'static str),
    /// It changes with each attempt at the build.
    BuildId(&'static str),
    /// It differs between jobs too, so it means something only beside the job's name.
    JobId(&'static str),
    Missing,
}

/// Addresses come only from variables that hold no access token.
const PROVIDERS: [Provider; 7] = [
    Provider {
        name: "GitHub Actions",
        build: &["GITHUB_RUN_ID"],
        job: &["GITHUB_JOB"],
        attempt: AttemptVariable::Counter("GITHUB_RUN_ATTEMPT"),
        commit: "GITHUB_SHA",
        branch: "GITHUB_REF_NAME",
        url: "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}",
        repository: "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}",
    },
    Provider {
        name: "GitLab",
        build: &["CI_PIPELINE_ID"],
        job: &["CI_JOB_NAME"],
        attempt: AttemptVariable::JobId("CI_JOB_ID"),
        commit: "CI_COMMIT_SHA",
        branch: "CI_COMMIT_REF_NAME",
        url: "{CI_PIPELINE_URL}",
        repository: "{CI_PROJECT_URL}",
    },
    Provider {
        name: "Buildkite",
        build: &["BUILDKITE_BUILD_ID"],
        job: &["BUILDKITE_LABEL", "BUILDKITE_PARALLEL_JOB"],
        attempt: AttemptVariable::Counter("BUILDKITE_RETRY_COUNT"),
        commit: "BUILDKITE_COMMIT",
        branch: "BUILDKITE_BRANCH",
        url: "{BUILDKITE_BUILD_URL}",
        repository: "",
    },
    Provider {
        name: "CircleCI",
        build: &["CIRCLE_WORKFLOW_WORKSPACE_ID", "CIRCLE_WORKFLOW_ID"],
        job: &["CIRCLE_JOB", "CIRCLE_NODE_INDEX"],
        attempt: AttemptVariable::BuildId("CIRCLE_WORKFLOW_ID"),
        commit: "CIRCLE_SHA1",
        branch: "CIRCLE_BRANCH",
        url: "{CIRCLE_BUILD_URL}",
        repository: "",
    },
    Provider {
        name: "Azure Pipelines",
        build: &["BUILD_BUILDID"],
        job: &["SYSTEM_STAGENAME", "SYSTEM_PHASENAME", "SYSTEM_JOBNAME"],
        attempt: AttemptVariable::Counter("SYSTEM_JOBATTEMPT"),
        commit: "BUILD_SOURCEVERSION",
        branch: "BUILD_SOURCEBRANCHNAME",
        url: "{SYSTEM_COLLECTIONURI}{SYSTEM_TEAMPROJECT}/_build/results?buildId={BUILD_BUILDID}",
        repository: "",
    },
    Provider {
        name: "Bitbucket Pipelines",
        build: &["BITBUCKET_BUILD_NUMBER"],
        job: &["BITBUCKET_PARALLEL_STEP"],
        attempt: AttemptVariable::Counter("BITBUCKET_STEP_RUN_NUMBER"),
        commit: "BITBUCKET_COMMIT",
        branch: "BITBUCKET_BRANCH",
        url: "{BITBUCKET_GIT_HTTP_ORIGIN}/pipelines/results/{BITBUCKET_BUILD_NUMBER}",
        repository: "{BITBUCKET_GIT_HTTP_ORIGIN}",
    },
    // The shards of one Jenkins pipeline may be builds of their own, so no id is common to them.
    Provider {
        name: "Jenkins",
        build: &[],
        job: &[],
        attempt: AttemptVariable::Missing,
        commit: "GIT_COMMIT",
        branch: "GIT_BRANCH",
        url: "{BUILD_URL}",
        repository: "",
    },
];

/// The CI build that this process is part of, as far as it is known.
#[derive(Default)]
pub(crate) struct CiBuild {
    pub id: Option<String>,
    /// The variable that held the id.
    pub variable: &'static str,
    pub job: Option<CiJob>,
}

impl CiBuild {
    pub fn current() -> Self {
        let with_id = PROVIDERS.iter().find_map(|provider| {
            let name = provider.build.iter().find(|name| variable(name).is_some())?;
            Some(Self { id: variable(name), variable: name, job: Some(provider.job()) })
        });
        with_id.unwrap_or_else(|| {
            let provider = PROVIDERS.iter().find(|provider| variable(provider.commit).is_some());
            Self { job: provider.map(Provider::job), ..Self::default() }
        })
    }
}

impl Provider {
    fn job(&self) -> CiJob {
        let name = self.job.iter().filter_map(|name| variable(name)).collect::<Vec<_>>().join(" ");
        let attempt = match self.attempt {
            AttemptVariable::Counter(counter) => {
                variable(counter).and_then(|text| text.parse().ok()).map(CiAttempt::Number)
            }
            AttemptVariable::BuildId(id) => variable(id).map(CiAttempt::Id),
            AttemptVariable::JobId(id) if !name.is_empty() => variable(id).map(CiAttempt::Id),
            AttemptVariable::JobId(_) | AttemptVariable::Missing => None,
        };
        CiJob {
            provider: self.name.into(),
            name,
            attempt,
            url: filled(self.url),
            repository: filled(self.repository),
            branch: variable(self.branch),
            commit: variable(self.commit),
        }
    }
}

/// Returns the folder that GitLab wants the paths of attachments to start at.
pub(super) fn checkout() -> Option<String> {
    variable("CI_PROJECT_DIR")
}

/// Fills in each `{NAME}`. Returns `None` if the template is empty or a variable is not set.
fn filled(template: &str) -> Option<String> {
    // The pieces between braces are literal text and names by turns.
    let pieces = template.split(['{', '}']).zip([false, true].into_iter().cycle());
    let piece = |(piece, is_name): (&str, bool)| match is_name {
        true => variable(piece),
        false => Some(piece.to_owned()),
    };
    pieces.map(piece).collect::<Option<String>>().filter(|text| !text.is_empty())
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
