package replay

import (
	"errors"
	"fmt"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// commitment requires each clause to be the version's, and the grants that are cited to reach it.
func (r *Replay) commitment(c *record.Commitment) error {
	if c.Rule != nil {
		return r.byRule(c)
	}
	history := r.everything().Contract(c.Contract)
	if history.Signable(c.Version) != nil {
		return errors.New("its version could no longer be accepted")
	}
	clauses := map[string]contract.Clause{}
	for _, clause := range history.Clauses(c.Version) {
		clauses[clause.Digest] = clause
	}
	for _, accepted := range c.Clauses {
		clause, found := clauses[accepted.Digest]
		if !found || clause.ID != accepted.ID || clause.Wording != accepted.Wording {
			return fmt.Errorf("its version has no clause %.120q as it accepts it", accepted.ID)
		}
		rights, err := r.cited(&c.Header, accepted.Grants)
		if err != nil {
			return err
		}
		signed, err := history.Sign(c.Version, clause, contract.Signer{Member: access.Member{Actor: c.By, Rights: rights}})
		if err != nil || signed.Role != accepted.Role {
			return fmt.Errorf("the grants that it cites do not let its maker accept the clause %.120q", accepted.ID)
		}
	}
	return nil
}

func (r *Replay) agreement(a *record.Agreement) error {
	if r.everything().Contract(a.Contract).NewlyAgreed() != a.Version {
		return fmt.Errorf("the commitments before it do not make version %d the newest that is fully accepted", a.Version)
	}
	return nil
}
