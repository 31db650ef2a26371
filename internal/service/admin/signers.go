package admin

import (
	"cmp"
	"context"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence/dsse"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// maxSigners bounds the keys that are tried on an envelope.
const maxSigners = 50

// AddSigner registers a public key.
func (o Ops) AddSigner(ctx context.Context, caller service.Caller, in api.NewSigner) (api.Signer, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Signer, error) {
		key, err := dsse.ParseKey(in.Key)
		if err != nil {
			err = problem.Field("key", "%v", err)
		}
		if err := validate.First(
			tx.Require("register a signer", access.Admin), validate.Line("name", in.Name), err,
			validate.Optional("key_id", in.KeyID, validate.Line), validLimits(in.Environments, in.Grade, nil, tx.Now),
			validReach(tx.Policy, []access.Role{access.Verifier}, in.Environments, nil),
		); err != nil {
			return api.Signer{}, err
		}
		signer := &record.Signer{
			Name: strings.TrimSpace(in.Name), Key: key.PEM, KeyID: strings.TrimSpace(in.KeyID),
			Grade: cmp.Or(in.Grade, access.SeparateContext), Environments: in.Environments,
		}
		if err := mayJoin(ctx, tx, signer); err != nil {
			return api.Signer{}, err
		}
		err = tx.Make(ctx, signer)
		return signerView(tx, signer), err
	})
}

func mayJoin(ctx context.Context, tx *service.Tx, signer *record.Signer) error {
	others, err := tx.Q.ListAllSigners(ctx, tx.Key)
	active := 0
	for _, other := range others {
		conflict := func(field, message string) error {
			return &problem.Error{Code: problem.Conflict, Field: field, Message: "this is that of the signer " + other.Name + ", " + message}
		}
		switch {
		case other.Key == signer.Key && tx.Records.Compromised(other.ID):
			return conflict("key", "which was revoked as compromised; make a new key")
		case tx.Records.Revoked(other.ID):
		case other.Key == signer.Key:
			return conflict("key", "which must be revoked first")
		case other.KeyID == signer.KeyID && other.KeyID != "":
			return conflict("key_id", "which must be revoked first; or leave the id out")
		default:
			active++
		}
	}
	if active >= maxSigners {
		return problem.New(problem.Conflict, "A project may have at most %d signers. Revoke one first.", maxSigners)
	}
	return err
}

// RevokeSigner ends a signer at once. One that was already revoked can still be marked compromised,
// and that reaches every registration of its key.
func (o Ops) RevokeSigner(ctx context.Context, caller service.Caller, in api.RevokeSigner) (api.None, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.None, error) {
		if err := tx.Require("revoke a signer", access.Admin); err != nil {
			return api.None{}, err
		}
		signers, err := tx.Q.ListAllSigners(ctx, tx.Key)
		named := record.Find(signers, in.ID)
		if named == nil {
			return api.None{}, cmp.Or(err, service.Missing("signer", in.ID))
		}
		for _, signer := range signers {
			if err == nil && (signer == named || in.Compromised && signer.Key == named.Key) {
				err = revoke(ctx, tx, signer.ID, in.Compromised)
			}
		}
		return api.None{}, err
	})
}

// Signer returns a signer.
func (o Ops) Signer(ctx context.Context, caller service.Caller, in api.ByID) (api.Signer, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Signer, error) {
		signers, err := tx.Q.ListAllSigners(ctx, tx.Key)
		if signer := record.Find(signers, in.ID); signer != nil {
			return signerView(tx, signer), nil
		}
		return api.Signer{}, cmp.Or(err, service.Missing("signer", in.ID))
	})
}

// Signers lists the signers, ended ones too.
func (o Ops) Signers(ctx context.Context, caller service.Caller, in api.ListIn) (api.List[api.Signer], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Signer], error) {
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListSignersRow, error) {
			return tx.Q.ListSigners(ctx, tx.Key, w.Before, w.Most)
		}, func(row db.ListSignersRow) int64 { return row.Entry })
		return api.List[api.Signer]{Items: service.Map(rows, func(row db.ListSignersRow) api.Signer { return signerView(tx, row.Record) }), Next: next}, err
	})
}

func signerView(tx *service.Tx, s *record.Signer) api.Signer {
	view := api.Signer{
		ID: s.ID, Status: validity(tx, access.Right{Grant: s.ID}), Act: service.Act(s),
		NewSigner: api.NewSigner{Name: s.Name, Key: s.Key, KeyID: s.KeyID, Grade: s.Grade, Environments: s.Environments},
	}
	if view.Status == api.Active {
		_, view.Caveats = asItActs(tx.Policy, s.Member().Rights[0], false)
	}
	if key, err := dsse.ParseKey(s.Key); err == nil {
		view.Algorithm, view.Fingerprint = key.Algorithm, key.IDs[0]
	}
	return view
}
