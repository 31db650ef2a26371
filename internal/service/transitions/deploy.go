package transitions

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

func mayDeployTo(tx *service.Tx, environment string) (access.Rights, error) {
	return tx.RequireIn(environment, "record a deployment", access.Deployer)
}

// mayDeploy allows a superseded release too: its deployment may well end after the next is admitted.
func (r released) mayDeploy(tx *service.Tx) error {
	_, err := mayDeployTo(tx, r.Environment)
	if err == nil && (r.status == api.ReleaseWithdrawn || tx.Revision(r.Revision).BuildWithdrawn(r.Release)) {
		return problem.New(problem.Conflict, "This release was withdrawn, and must not be deployed. Restore it, or ask for it again.")
	}
	return err
}

// Deploy stores how deploying a release went. Each attempt is kept.
func (o Ops) Deploy(ctx context.Context, caller service.Caller, in api.NewDeployment) (api.Release, error) {
	return o.actOnRelease(ctx, caller, in.ByID, func(tx *service.Tx, r released) error {
		if err := tx.LoadRevisions(ctx, r.Revision); err != nil {
			return err
		}
		if err := validate.First(r.mayDeploy(tx), validate.OneOf("outcome", in.Outcome, api.Succeeded, api.Failed)); err != nil {
			return err
		}
		return deploy(ctx, tx, r.Environment, &record.Deployment{Revision: r.Revision, Release: r.ID, Succeeded: in.Outcome == api.Succeeded})
	})
}

func deploy(ctx context.Context, tx *service.Tx, environment string, deployment *record.Deployment) error {
	if !deployment.Succeeded { // that takes nothing out
		return tx.Make(ctx, deployment)
	}
	return tellingRequesters(ctx, tx, environment, deployment, func() error { return tx.Make(ctx, deployment) })
}

// DeployRevision stores how deploying a revision went: on its release or, if it has none that stands, with a follow-up.
func (o Ops) DeployRevision(ctx context.Context, caller service.Caller, in api.NewRevisionDeployment) (api.RevisionDeployment, error) {
	in.Revision = candidates.FoldRevision(in.Revision)
	return write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.RevisionDeployment, _ error) {
		rights, unentitled := mayDeployTo(tx, in.Environment)
		err := validate.First(
			tx.Require("record a deployment", access.Deployer), tx.Environment("environment", in.Environment), unentitled,
			validate.Line("revision", in.Revision), validate.Pairs("artifacts", in.Artifacts),
			validate.OneOf("outcome", in.Outcome, api.Succeeded, api.Failed), validate.Optional("comment", in.Comment, validate.Text),
		)
		if err == nil {
			err = tx.LoadRevisions(ctx, in.Revision)
		}
		if err != nil {
			return none, err
		}
		deployment := &record.Deployment{Revision: in.Revision, Succeeded: in.Outcome == api.Succeeded, Comment: strings.TrimSpace(in.Comment)}
		if release := tx.Revision(in.Revision).AdmittedAs(in.Environment, in.Artifacts); release != nil {
			deployment.Release = release.ID
		} else {
			deployment.Environment, deployment.Artifacts, deployment.Rights = in.Environment, in.Artifacts, rights
		}
		if err := deploy(ctx, tx, in.Environment, deployment); err != nil {
			return none, err
		}
		out := api.RevisionDeployment{
			Deployment: DeploymentView(deployment), Environment: in.Environment, Revision: in.Revision,
			Admitted: deployment.Release != "", Release: deployment.Release, URL: tx.URL("releases", deployment.Release),
		}
		if !out.Admitted {
			followUp := facts.FollowUpOf(deployment)
			err = tx.AppendAs(ctx, access.Assent(), followUp)
			out.Residual, out.URL = followUp.ID, tx.URL("residuals", followUp.ID)
		}
		return out, err
	})
}

// DeploymentView returns one attempt.
func DeploymentView(d *record.Deployment) api.Deployment {
	view := api.Deployment{ID: d.ID, Outcome: api.Failed, Comment: d.Comment, Act: service.Act(d)}
	if d.Succeeded {
		view.Outcome = api.Succeeded
	}
	return view
}

// Admitted says whether a revision, or some artifacts, may be deployed to an environment now.
func (o Ops) Admitted(ctx context.Context, caller service.Caller, in api.AskAdmitted) (api.Admission, error) {
	in.Revision = candidates.FoldRevision(in.Revision)
	return readIf(ctx, o.Service, caller, in.Project, "", noneLapsed, func(tx *service.Tx) (api.Admission, error) {
		err := validate.First(
			tx.Environment("environment", in.Environment), validate.Optional("revision", in.Revision, validate.Line), validate.Each("artifact", in.Artifacts, validate.Line),
		)
		if err == nil && in.Revision == "" && len(in.Artifacts) == 0 {
			err = problem.Field("revision", "give a revision, an artifact, or both")
		}
		if err != nil {
			return api.Admission{}, err
		}
		active, err := tx.LoadLive(ctx, []string{in.Environment})
		if err == nil && in.Revision != "" {
			err = tx.LoadRevisions(ctx, in.Revision)
		}
		if err != nil {
			return api.Admission{}, err
		}
		_, refusal := mayDeployTo(tx, in.Environment)
		out := api.Admission{Environment: in.Environment, URL: tx.URL("releases"), CanDeploy: service.Permit(refusal)}
		if len(active) == 0 {
			out.Message = fmt.Sprintf("There is no active release in %s: none was admitted there, or the last was withdrawn.", in.Environment)
			return out, nil
		}
		return compare(tx, in, active[0], out), nil
	})
}

// compare finishes an answer, given the environment's active release.
func compare(tx *service.Tx, in api.AskAdmitted, active service.Live, out api.Admission) api.Admission {
	out.URL = tx.URL("releases", active.ID)
	name := api.ShortRevision(active.Revision)
	lacks := slices.IndexFunc(in.Artifacts, func(artifact string) bool { return !hasArtifact(active.Release, artifact) })
	switch risks := active.Risks(tx); {
	case in.Revision != "" && in.Revision != active.Revision:
		out.Superseded = tx.Revision(in.Revision).AdmittedAs(in.Environment, nil) != nil
		out.Message = fmt.Sprintf("The revision that is admitted to %s is %s, and not %s.", in.Environment, name, api.ShortRevision(in.Revision))
		if strings.HasPrefix(active.Revision, in.Revision) {
			out.Message = "A revision must be given in full. A shortened one is never taken for the admitted one."
		}
	case lacks >= 0:
		out.Message = fmt.Sprintf("The release in %s (%s) was not admitted with the artifact %s.", in.Environment, name, in.Artifacts[lacks])
	case len(risks) > 0:
		out.Message = fmt.Sprintf("The release in %s (%s) is at risk. %s", in.Environment, name, risks[0].Message)
	default:
		out.Admitted, out.Release = true, active.ID
		out.Message = fmt.Sprintf("Revision %s is admitted to %s.", name, in.Environment)
	}
	return out
}

// hasArtifact takes NAME=DIGEST, or a digest alone.
func hasArtifact(release *record.Release, artifact string) bool {
	name, digest, _ := strings.Cut(artifact, "=")
	return digest != "" && release.Artifacts[name] == digest || slices.Contains(slices.Collect(maps.Values(release.Artifacts)), artifact)
}
