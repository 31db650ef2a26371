package notifications

import (
	"context"
	"time"

	"github.com/riverqueue/river"
)

// Each kind of job has its own queue, so that a slow receiver holds up no other work.
const (
	PlanQueue     = "plans"
	DeliveryQueue = "deliveries"
)

const (
	// planEvery bounds how often a busy project's inboxes are read.
	planEvery = 5 * time.Second
	// mostAttempts, at River's growing intervals, last about a day.
	mostAttempts = 14
)

// PlanJob asks for Plan.
type PlanJob struct {
	Project string `json:"project"`
	// Due coalesces the jobs of a few seconds. It is in the future, so that job is not yet running.
	Due time.Time `json:"due"`
}

// Kind implements river.JobArgs.
func (PlanJob) Kind() string { return "plan_notifications" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (j PlanJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: PlanQueue, ScheduledAt: j.Due, MaxAttempts: 3, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

// PlanIn has Plan run for a project soon after a delay.
func (o Ops) PlanIn(ctx context.Context, project string, delay time.Duration) error {
	return o.InsertJob(ctx, PlanJob{Project: project, Due: time.Now().UTC().Add(delay + planEvery).Truncate(planEvery)})
}

// DeliverJob asks for Deliver.
type DeliverJob struct {
	ID string `json:"id"`
}

// Kind implements river.JobArgs.
func (DeliverJob) Kind() string { return "deliver_notification" }
