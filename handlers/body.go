package handlers

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"

	"assent/internal/document"
	"assent/internal/evidence"
	"assent/internal/problem"
)

// clientBody marks a failure to read a request as the client's, so that it is not taken for the database's.
type clientBody struct{ io.Reader }

func (b clientBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = &problem.Error{Code: problem.Invalid, Message: "The request broke off before its end. Send it again.", Cause: err}
	}
	return n, err
}

// readSmall reads a body of at most document.MaxBytes.
func readSmall(body io.Reader, declared int64) ([]byte, error) {
	if declared > document.MaxBytes {
		return nil, document.TooLarge()
	}
	data, err := io.ReadAll(io.LimitReader(clientBody{body}, document.MaxBytes+1))
	if err == nil && len(data) > document.MaxBytes {
		return nil, document.TooLarge()
	}
	return data, err
}

// readAPIBody takes in the body of an API call that writes.
func (from *input) readAPIBody(r *http.Request, route Route) (err error) {
	if err := knownQuery(route.In, from.query); err != nil {
		return err
	}
	switch {
	case !route.TakesFile():
		from.json, err = readSmall(r.Body, r.ContentLength)
	case r.ContentLength > evidence.MaxBytes:
		err = problem.New(problem.TooLarge, "An evidence file may be at most 64 MiB. Split the report into shards.")
	default:
		from.file = clientBody{r.Body}
	}
	return err
}

// readForm takes in a form. Its fields also stand for the query, which a form cannot set.
func (from *input) readForm(r *http.Request) error {
	from.form = url.Values{}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		if err := from.readParts(r); err != nil {
			return err
		}
	} else {
		data, err := readSmall(r.Body, r.ContentLength)
		if err != nil {
			return err
		}
		if from.form, err = url.ParseQuery(string(data)); err != nil {
			return problem.New(problem.Invalid, "The form cannot be read: %v", err)
		}
	}
	for name, values := range from.form {
		from.query[name] = values
	}
	return nil
}

// readParts reads a multipart form's fields up to its file, which is left to be streamed.
func (from *input) readParts(r *http.Request) error {
	parts, err := r.MultipartReader()
	for size := 0; err == nil; {
		part, failure := parts.NextPart()
		if err = failure; err != nil {
			break
		}
		if part.FormName() == "file" {
			if part.FileName() != "" {
				from.file = clientBody{part}
			}
			if from.form.Get("name") == "" {
				from.form.Set("name", part.FileName())
			}
			return nil
		}
		value, err := readSmall(part, 0)
		if size += len(part.FormName()) + len(value) + 100; err != nil || size > document.MaxBytes {
			return errors.Join(err, document.TooLarge())
		}
		from.form.Add(part.FormName(), string(value))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return problem.New(problem.Invalid, "The form cannot be read: %v", err)
}
