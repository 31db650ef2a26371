package candidates

import (
	"cmp"
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
	"assent/internal/model/contract"
	"assent/internal/rules/ingest"
	"assent/internal/service"
)

// namedMethods returns the methods of the check that a run names, which decide how its files are read.
// It takes no lock: if the check changes before the write, that refuses a file of the wrong kind.
func (o Ops) namedMethods(ctx context.Context, caller service.Caller, in api.Upload, check string) ([]contract.Method, error) {
	if check == "" {
		return nil, nil
	}
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) ([]contract.Method, error) {
		tx.SkipOthers()
		_, revision, err := tx.OpenCandidate(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		return ingest.NamedMethods(revision, check), nil
	})
}

// memoryToEvaluate returns what the runs' data checks take. Their files are evaluated one at a time.
func (o Ops) memoryToEvaluate(ctx context.Context, caller service.Caller, in api.Upload, runs []evidence.Run) (memory int64, _ error) {
	for _, run := range runs {
		methods, err := o.namedMethods(ctx, caller, in, cmp.Or(run.Check, in.Check))
		if err != nil {
			return 0, err
		}
		if !slices.Contains(methods, contract.Data) {
			continue
		}
		for _, file := range run.Files {
			memory = max(memory, jsonexpr.Memory(file.Measure().Size))
		}
	}
	return memory, nil
}

// refuseSifted keeps a data check from judging only some files of a folder or a zip: those that look like reports.
func refuseSifted(run evidence.Run, methods []contract.Method) error {
	if (run.Mixed || run.Sifted) && slices.Contains(methods, contract.Data) {
		return problem.Field("check", "%s is a data check, which takes no folder or zip of results; name each JSON file", run.Check)
	}
	return nil
}

// readFor reads a file as data if it is posted to a data check, and otherwise as a report. Where
// another environment's version of that check has another method, only what is no report is data.
func readFor(file evidence.RunFile, methods []contract.Method) (*spool, error) {
	if slices.Equal(methods, []contract.Method{contract.Data}) {
		return readSpool(file, evidence.ReadData)
	}
	read, err := readSpool(file, evidence.ReadWithoutTokens)
	if problem.Is(err, problem.Invalid) && slices.Contains(methods, contract.Data) {
		return readSpool(file, evidence.ReadData)
	}
	return read, err
}
