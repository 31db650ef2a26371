package evidence

import (
	"path"
	"strconv"
)

// A Job is the CI job that a run came from. It tells a retry from another leg of a matrix, and is empty outside CI.
type Job struct {
	// Name is the same in every run of the job. On GitHub Actions all legs of a matrix share it.
	Name string `json:"name"`
	// Attempt changes when the job is run again. Legs that run together share it.
	Attempt string `json:"attempt"`
	// Instance is unique to one leg in one attempt. It is known only if Assent ran the tests itself.
	Instance string `json:"instance,omitempty"`
	// Leg is its place among the legs of a parallel job, such as 2/4, if the CI says.
	Leg string `json:"leg,omitempty"`
}

// Before reports whether a job is known to be an earlier attempt than another. An attempt ends in a number that
// grows: RUN/2 follows RUN/1 on GitHub Actions, and on GitLab it is the job's id.
func (j Job) Before(other Job) bool {
	run, attempt := path.Split(j.Attempt)
	otherRun, otherAttempt := path.Split(other.Attempt)
	number, err := strconv.ParseUint(attempt, 10, 64)
	otherNumber, otherErr := strconv.ParseUint(otherAttempt, 10, 64)
	return run == otherRun && err == nil && otherErr == nil && number < otherNumber
}
