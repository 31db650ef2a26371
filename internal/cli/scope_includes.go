package cli

import (
	"context"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/cli/git"
	"assent/internal/model/contract"
)

// protectIncluded adds the protections of what the drafts include, at any depth. Only a server
// knows a version by its number, so the checkout's file of that key stands for the one that is pinned.
func (d *declaration) protectIncluded(ctx context.Context, drafts []draft) error {
	if !slices.ContainsFunc(drafts, func(file draft) bool { return len(file.Includes) > 0 }) {
		return nil
	}
	files, _, err := d.repo.WorkingContracts(ctx, d.head)
	if err != nil {
		return err
	}
	for queue := slices.Clone(drafts); len(queue) > 0; queue = queue[1:] {
		for _, pin := range queue[0].Pins() {
			if slices.Contains(d.included, pin.Contract) {
				continue
			}
			i := slices.IndexFunc(files, func(file git.File) bool { return file.Key == pin.Contract })
			if i < 0 {
				return problem.New(problem.Invalid, "%s includes %s, which is not in %s, so what it protects is unknown. Get it with: assent contract pull %s",
					label(queue[0].name), pin, git.Folder, pin.Contract)
			}
			included, err := parseDraft(files[i].Name(), files[i].Data)
			if err != nil {
				return err
			}
			d.included = append(d.included, pin.Contract)
			queue = append(queue, included)
			if included.Scope == nil || len(included.Scope.Protected) == 0 {
				continue
			}
			d.Contracts = append(d.Contracts, &contract.Scope{Protected: included.Scope.Protected})
			if !slices.Contains(d.sources, label(included.name)) {
				d.sources = append(d.sources, label(included.name))
			}
		}
	}
	return nil
}
