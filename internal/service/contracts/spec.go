package contracts

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/infra/limiter"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/service"
)

// sent is a file that was read, in any format. The server does the reading, so that every way in
// gives the same contract.
type sent struct {
	*spec.Spec
	name, digest string
	// earlier holds the digests of its earlier texts, oldest first.
	earlier []string
	// imported is set while it is read as it was for an earlier version.
	imported bool
}

func readSent(name string, data []byte, reader func([]byte) (*spec.Spec, error)) (sent, error) {
	read, err := reader(data)
	if err != nil {
		return sent{}, err
	}
	text, err := spec.Text(data)
	return sent{Spec: read, name: name, digest: spec.TextDigest(text)}, err
}

func readDocument(key, name string, doc api.Document, earlier []string) (sent, error) {
	file, err := service.ParseDocument(doc, func(data []byte) (sent, error) { return readSent(name, data, spec.Read) })
	file.earlier = earlier
	if err == nil {
		file.NameAfter(key)
	}
	return file, validate.First(validate.Optional("name", name, validate.Line), validate.Each("earlier", earlier, validate.Line), err)
}

// Upload proposes the version that a file makes, of a new contract unless a key is given.
func (o Ops) Upload(ctx context.Context, caller service.Caller, in api.NewSpec) (api.Contract, error) {
	received, err := limiter.Receive(ctx, in.File, spec.MaxFileBytes)
	if err != nil {
		return api.Contract{}, err
	}
	defer received.Close()
	if err := received.Reserve(ctx, received.Size()); err != nil {
		return api.Contract{}, err
	}
	data := make([]byte, received.Size())
	if _, err := io.ReadFull(received.Open(), data); err != nil {
		return api.Contract{}, err
	}
	reader := spec.Read
	if in.Key == "" {
		reader = spec.ReadRequest
	}
	file, invalid := readSent(in.Name, data, reader)
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Contract, error) {
		if err := validate.First(MayPropose(tx, "propose a contract"), validate.Optional("key", in.Key, validate.Name), validate.Optional("name", in.Name, validate.Line), invalid); err != nil {
			return api.Contract{}, err
		}
		key := in.Key
		file.NameAfter(spec.FeatureOf(in.Name))
		file.NameAfter(key)
		if key == "" {
			taken, err := tx.Q.ListContractKeys(ctx, tx.Key)
			if err != nil {
				return api.Contract{}, err
			}
			key = contract.NameFor(file.Document.Title, "request", taken)
		}
		return proposeSent(ctx, tx, key, in.Base, file)
	})
}

// base returns the version that the file stood for before, or 0. A change has none: it applies to the latest.
func (s sent) base(history *contract.History) int {
	if history == nil || s.Change != nil {
		return 0
	}
	return history.Base(s.earlier)
}

// gave reports whether a version was read from equal content, and still says what that says.
func (s sent) gave(history *contract.History, version int) bool {
	file := history.Version(version).File()
	return file != nil && s.digest != "" && file.Digest == s.digest && !history.Stranded(version)
}

// takesEdits reports whether the file is a whole spec that follows the latest version. A spec cannot be pulled
// with what requesters typed here, so that is kept for it.
func (s sent) takesEdits(history *contract.History, offer Offer) bool {
	if history == nil || s.Own != nil || s.Change != nil {
		return false
	}
	base := s.base(history)
	return base == 0 || slices.Contains(history.ParentsFor(offer.Definition, base), history.Latest())
}

// offer returns what the file makes of a contract, which must be loaded if it exists.
func (s sent) offer(ctx context.Context, tx *service.Tx, key string, withEdits bool) (Offer, error) {
	if s.Own != nil {
		return Offer{Proposal: s.Own}, nil
	}
	latest, err := asWritten(ctx, tx, key)
	if err != nil {
		return Offer{}, err
	}
	under := latest
	if latest != nil && s.Change == nil && !s.imported {
		under = new(*latest)
		tx.Contract(key).ForgetSpecTerms(under)
	}
	doc, questions, err := s.Onto(under)
	if err != nil {
		return Offer{}, err
	}
	doc.Obligations = slices.Clone(doc.Obligations)
	for i, o := range doc.Obligations {
		if len(o.Checks) == 0 && s.Lines[o.ID] > 0 {
			doc.Obligations[i].Checks = tx.Policy.SpecChecks(key, o.ID)
		}
	}
	lines := s.places()
	if withEdits && s.Format.Informal() {
		doc.Obligations = slices.DeleteFunc(doc.Obligations, tx.Contract(key).Unwanted)
	}
	if withEdits {
		for _, id := range tx.Contract(key).KeepTyped(&doc, latest) {
			delete(lines, id)
		}
	}
	proposal, err := spec.Propose(doc)
	if err != nil {
		return Offer{}, err
	}
	file := &record.SpecFile{Name: s.name, Format: string(s.Format), Digest: s.digest, Lines: lines, Warnings: s.warnings(tx.Contract(key), proposal.Definition)}
	offer := Offer{Proposal: proposal, Via: &record.Via{Way: record.ViaFile, File: file}}
	for _, q := range questions {
		question := api.NewQuestion{Text: strings.TrimSpace(q.Text), Why: q.Why, Affects: validate.Set(q.Affects)}
		if slices.ContainsFunc(q.Affects, func(id string) bool { return proposal.Obligation(id) == nil }) {
			question.Affects = nil
		}
		offer.Questions = append(offer.Questions, question)
		file.Raises = append(file.Raises, contract.Gist(&record.Question{Text: question.Text, Affects: question.Affects, Consequential: true}))
	}
	if history := tx.Contract(key); s.Change != nil && history != nil {
		s.keepEarlier(file, history, proposal.Definition)
	}
	file.Raises = validate.Set(file.Raises)
	return offer, nil
}

const keptWarnings = 100

// places adds to the file's lines those at which it only renames an obligation.
func (s sent) places() map[string]int {
	lines := maps.Clone(s.Lines)
	if s.Change != nil {
		for _, r := range s.Change.Renamed {
			if lines[r.To.ID] == 0 {
				lines[r.To.ID] = r.To.Line
			}
		}
	}
	return lines
}

// keepEarlier has a change raise what the spec before it did, as it settles only what it touches.
func (sent) keepEarlier(file *record.SpecFile, history *contract.History, changed *contract.Definition) {
	before := history.Definition(history.Latest())
	for _, question := range history.Questions {
		touched := slices.ContainsFunc(question.Affects, func(id string) bool {
			was, is := before.Obligation(id), changed.Obligation(id)
			return was == nil || is == nil || was.Statement != is.Statement || was.Detail != is.Detail
		})
		if !touched && history.Raises(history.Latest(), question) {
			file.Raises = append(file.Raises, contract.Gist(question))
		}
	}
}

// asWritten returns the latest version without its defaults, or nil. Only so can a check that
// someone chose be told from the one that an obligation has for want of any.
func asWritten(ctx context.Context, tx *service.Tx, key string) (doc *contract.Document, err error) {
	history := tx.Contract(key)
	if history == nil {
		return doc, nil
	}
	stored, err := tx.Q.LoadVersions(ctx, []string{history.Version(history.Latest()).ID})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(stored[0].Document, &doc); err != nil {
		return nil, fmt.Errorf("reading a stored contract: %w", err)
	}
	return doc, nil
}

// find returns the newest version that the file stands for or, with 0, what to propose.
func (s sent) find(ctx context.Context, tx *service.Tx, key string) (int, Offer, error) {
	history := tx.Contract(key)
	if history != nil && s.Change != nil { // applying it again might undo a later change
		for version := history.Latest(); version > 0; version-- {
			if s.gave(history, version) {
				return version, Offer{}, nil
			}
		}
	}
	offer, err := s.offer(ctx, tx, key, false)
	if history == nil || err != nil {
		return 0, offer, err
	}
	imported, err := s.asImported(ctx, tx, key)
	if err != nil {
		return 0, offer, err
	}
	if version := s.newestEqual(history, offer, imported); version > 0 {
		return version, offer, nil
	}
	base := s.base(history)
	if s.takesEdits(history, offer) {
		offer, err = s.offer(ctx, tx, key, true)
		if err != nil {
			return 0, offer, err
		}
		if offer.isVersion(history, history.Latest()) && !history.Stranded(history.Latest()) {
			return history.Latest(), offer, nil
		}
	}
	if s.Change == nil {
		offer.Parents = history.ParentsFor(offer.Definition, cmp.Or(base, history.Latest()))
	}
	if base == 0 && len(offer.Parents) == 1 {
		offer.Parents = nil
	}
	return 0, offer, nil
}

// newestEqual returns the newest version of the file's branch that says what it offers, or 0.
func (s sent) newestEqual(history *contract.History, offer Offer, imported *Offer) int {
	base := s.base(history)
	for version := history.Latest(); version > 0; version-- {
		// A change that only undoes another does not stand for the version before both.
		same := offer.isVersion(history, version) || imported != nil && imported.isVersion(history, version)
		equal := (s.Change == nil || version == history.Latest()) && same && !history.Stranded(version)
		if (equal || s.gave(history, version)) && (history.Retired() || history.Continues(version, base)) {
			return version
		}
	}
	return 0
}

// placeOf returns where a version's obligation stands in its spec, or nil. What a change
// leaves alone stands in an earlier file.
func placeOf(history *contract.History, version int, id string) *api.Place {
	now := history.Definition(version).Obligation(id)
	for ; now != nil && version > 0; version-- {
		file, then := history.Version(version).File(), history.Definition(version)
		if file == nil || then == nil {
			return nil
		}
		if was := then.Obligation(id); was == nil || was.Statement != now.Statement || was.Detail != now.Detail {
			return nil
		}
		if file.Lines[id] > 0 {
			return &api.Place{File: file.Name, Line: file.Lines[id]}
		}
	}
	return nil
}
