package contracts

import (
	"context"
	"errors"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/spec"
	"assent/internal/service"
)

// MatchAll gives Match's answer for each of a checkout's files. It leaves out a file that Match would propose or refuse.
func (o Ops) MatchAll(ctx context.Context, caller service.Caller, in api.FindVersions) (api.List[api.FoundVersion], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (none api.List[api.FoundVersion], _ error) {
		if err := validate.First(validate.Each("files", in.Files, validFile), validate.Optional("release_to", in.ReleaseTo, validate.Name)); err != nil {
			return none, err
		}
		if err := tx.LoadContracts(ctx, service.Map(in.Files, func(f api.ContractFile) string { return f.Key })...); err != nil {
			return none, err
		}
		all, released := []api.FoundVersion{}, releasedTo(ctx, tx)
		for _, file := range in.Files {
			version, err := storedVersion(ctx, tx, file, in.ReleaseTo)
			if _, refused := errors.AsType[*problem.Error](err); err != nil && !refused {
				return none, err
			}
			if version == 0 {
				continue
			}
			found, err := foundVersion(tx, tx.Contract(file.Key), version, released)
			if err != nil {
				return none, err
			}
			all = append(all, found)
		}
		return api.Whole(all), nil
	})
}

func validFile(field string, file api.ContractFile) error {
	if (file.Digest == "") == (len(file.Document) == 0) {
		return problem.Field(field, "give either a document or its digest")
	}
	return validate.First(validate.Name(field+".key", file.Key), validate.Each(field+".earlier", file.Earlier, validate.Line))
}

// storedVersion returns the version that a file stands for with no proposal, or 0.
func storedVersion(ctx context.Context, tx *service.Tx, in api.ContractFile, releaseTo string) (version int, err error) {
	history := tx.Contract(in.Key)
	if history == nil {
		return 0, nil
	}
	file := sent{Spec: &spec.Spec{}, earlier: in.Earlier}
	if in.Digest != "" {
		version = file.newestEqual(history, Offer{Proposal: &contract.Proposal{Digest: in.Digest}}, nil)
	} else {
		file, err = readDocument(in.Key, in.Name, in.Document, in.Earlier)
		if err == nil {
			version, _, err = file.find(ctx, tx, in.Key)
		}
	}
	if err != nil || version == 0 || file.undoesRelease(tx, history, version, releaseTo) {
		return 0, err
	}
	return version, nil
}
