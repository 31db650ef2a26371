package cli

import (
	"testing"

	"assent/internal/evidence"
)

func TestARunNamesItsCIJob(t *testing.T) {
	github := map[string]string{"GITHUB_WORKFLOW": "CI", "GITHUB_JOB": "test", "GITHUB_RUN_ID": "7", "GITHUB_RUN_ATTEMPT": "2", "RUNNER_TRACKING_ID": "github_a"}
	gitlab := map[string]string{"CI_JOB_NAME": "test: [linux]", "CI_JOB_ID": "9", "CI_NODE_INDEX": "1", "CI_NODE_TOTAL": "2"}
	gitea := map[string]string{"GITHUB_JOB": "test", "GITHUB_RUN_ID": "7", "JOB_CONTAINER_NAME": "GITEA-ACTIONS-TASK-31_WORKFLOW-CI_JOB-test-linux"}
	for want, variables := range map[evidence.Job]map[string]string{
		{}: nil,
		{Name: "CI/test", Attempt: "7/2", Instance: "github_a"}:             github,
		{Name: "test: [linux]", Attempt: "9", Instance: "9", Leg: "1/2"}:    gitlab,
		{Name: "WORKFLOW-CI_JOB-test-linux", Attempt: "31", Instance: "31"}: gitea,
	} {
		for _, known := range []map[string]string{github, gitlab, gitea} {
			for name := range known {
				t.Setenv(name, variables[name])
			}
		}
		if got := testingJob(); got != want {
			t.Errorf("running tests: want %+v, got %+v", want, got)
		}
		want.Instance = ""
		if got := postingJob(); got != want {
			t.Errorf("posting reports: want %+v, got %+v", want, got)
		}
	}
}
