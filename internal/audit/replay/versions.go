package replay

import "fmt"

// versions follows which version of some rules a ledger is decided under.
type versions struct {
	today  int
	known  func(version int) bool
	latest int
}

// use checks the version that a record names. An upgrade is never undone, so a record cannot go back to
// rules that would let more through.
func (v *versions) use(named int) error {
	switch {
	case !v.known(named):
		return fmt.Errorf("it names version %d of the rules, and this release of Assent has version %d", named, v.today)
	case named < v.latest:
		return fmt.Errorf("it names version %d of the rules, though version %d was already in use", named, v.latest)
	}
	v.latest = named
	return nil
}
