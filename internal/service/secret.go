package service

import "context"

// WriteSecret is Write for an operation whose reply holds a secret, which is never stored and so cannot
// be given again. Only the id that the operation returns is kept under the idempotency key. A retry runs the
// operation again with that id as earlier, and it must then end what it made before: a lost reply or a
// double click leaves one live secret, which is the last one sent.
func WriteSecret[T any](ctx context.Context, s *Service, caller Caller, project string, op func(tx *Tx, earlier string) (out T, id string, err error)) (T, error) {
	var reply, none T
	var earlier string
	_, err := WriteWith(ctx, s, caller, project, Options{earlier: &earlier}, func(tx *Tx) (id string, err error) {
		reply, id, err = op(tx, earlier)
		return id, err
	})
	if err != nil {
		return none, err
	}
	return reply, nil
}
