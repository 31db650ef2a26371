package cli

import (
	"os"

	"assent/internal/base/lazyregexp"
	"assent/internal/evidence"
)

// giteaContainer is how Gitea's runner names a job's container: by the task, which is new in each attempt, and then
// by the workflow and the job, with the values of its leg.
var giteaContainer = lazyregexp.Regexp(`^GITEA-ACTIONS-TASK-(\d+)_(.+)$`)

// testingJob describes the CI job in which this command runs tests.
func testingJob() evidence.Job {
	attempt := os.Getenv("GITHUB_RUN_ATTEMPT")
	// Gitea's older runners do not give the attempt.
	if match := giteaContainer().FindStringSubmatch(os.Getenv("JOB_CONTAINER_NAME")); match != nil && attempt == "" {
		return evidence.Job{Name: asLine(match[2]), Attempt: match[1], Instance: match[1]}
	}
	if run := os.Getenv("GITHUB_RUN_ID"); run != "" {
		return evidence.Job{
			Name:     asLine(os.Getenv("GITHUB_WORKFLOW") + "/" + os.Getenv("GITHUB_JOB")),
			Attempt:  asLine(run + "/" + attempt),
			Instance: asLine(os.Getenv("RUNNER_TRACKING_ID")),
		}
	}
	id := asLine(os.Getenv("CI_JOB_ID")) // GitLab's
	job := evidence.Job{Name: asLine(os.Getenv("CI_JOB_NAME")), Attempt: id, Instance: id}
	if index := os.Getenv("CI_NODE_INDEX"); id != "" && index != "" {
		job.Leg = asLine(index + "/" + os.Getenv("CI_NODE_TOTAL"))
	}
	return job
}

// postingJob describes the CI job in which this command posts reports, which any leg may have written.
func postingJob() evidence.Job {
	job := testingJob()
	job.Instance = ""
	return job
}
