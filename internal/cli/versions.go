package cli

import (
	"context"
	"encoding/json"

	"assent/internal/api"
	"assent/internal/base/document"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
)

// storedVersions returns, by key, the versions that the checkout's files stand for. It has none for a file that is yet to be proposed.
func (l *local) storedVersions(ctx context.Context, server *client.Client, texts map[string][][]byte) (map[string]api.FoundVersion, error) {
	files := lists.Map(l.contracts, func(file keyedDraft) api.ContractFile {
		asked := api.ContractFile{Key: file.key, Name: file.specName(), Earlier: file.earlier(texts[file.key])}
		if file.read.Own != nil {
			asked.Digest = file.read.Own.Digest
		} else {
			asked.Document = api.TextDocument(file.text) // what a spec makes depends on the contract and the policy
		}
		return asked
	})
	stored := map[string]api.FoundVersion{}
	for _, some := range inRequests(files) {
		reply, err := server.MatchAll(ctx, api.FindVersions{Files: some, ReleaseTo: l.releaseTo})
		if err != nil {
			return nil, err
		}
		for _, found := range reply.Value.Items {
			stored[found.Key] = found
		}
	}
	return stored, nil
}

// inRequests divides files into lists that each fit a request. It leaves out a file that fits none.
func inRequests(files []api.ContractFile) (parts [][]api.ContractFile) {
	const room = document.MaxBytes - 4096 // the rest is for what surrounds the list
	used := room
	for _, file := range files {
		encoded, _ := json.Marshal(file) // the API's requests always encode
		size := len(encoded) + len(",")
		if size > room {
			continue
		}
		if used+size > room || len(parts[len(parts)-1]) == validate.MaxList {
			parts, used = append(parts, nil), 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], file)
		used += size
	}
	return parts
}

// proposeFile returns the version that the server finds or proposes for a file, given the texts that it has held.
func (s *submission) proposeFile(ctx context.Context, server *client.Client, file keyedDraft, texts [][]byte) (api.FoundVersion, error) {
	reply, err := server.Match(ctx, file.key, api.FindVersion{
		Document: api.TextDocument(file.text), Name: file.specName(), Earlier: file.earlier(texts), ReleaseTo: s.releaseTo,
	})
	if problem.Is(err, problem.Forbidden) {
		return api.FoundVersion{}, s.needsSubmitter(file.name + " equals no version of its contract")
	} else if err != nil {
		return api.FoundVersion{}, inFile(file.name, err)
	}
	return reply.Value, nil
}
