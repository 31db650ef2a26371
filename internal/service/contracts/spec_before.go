package contracts

import (
	"context"
	"slices"

	"assent/internal/model/contract"
	"assent/internal/model/spec"
	"assent/internal/service"
)

// asImported returns the offer that the file makes if it is read as it was when it gave a version, or nil. Release
// 1.0.0 read less of a spec. What was added by hand to such a version must stand for the unchanged file still.
func (s sent) asImported(ctx context.Context, tx *service.Tx, key string) (imported *Offer, err error) {
	history := tx.Contract(key)
	version := history.Latest()
	for version > 0 && !s.gave(history, version) {
		version--
	}
	if version == 0 || version == history.Latest() || s.Change != nil || len(history.Definition(version).Sections) > 0 {
		return imported, nil
	}
	s.Spec, s.imported = s.ReadAs(history.Definition(version).Document), true
	offer, err := s.offer(ctx, tx, key, false)
	if err != nil {
		return nil, err
	}
	offer.Via.File.Raises = history.Version(version).File().Raises
	return &offer, nil
}

// warnings returns what the file drops of the version that it follows, and then what its reader said.
func (s sent) warnings(history *contract.History, next *contract.Definition) []string {
	var dropped []string
	if history != nil {
		before := s.base(history)
		if before == 0 {
			before = history.Latest()
		}
		dropped = spec.Dropped(history.Definition(before), next)
	}
	all := slices.Concat(dropped, s.Warnings)
	return all[:min(len(all), keptWarnings)]
}
