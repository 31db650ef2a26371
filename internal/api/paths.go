package api

import (
	"net/url"
	"strconv"

	"assent/internal/model/record"
)

// ProjectPath returns the path of a project's page, or of what lies under it.
func ProjectPath(project string, parts ...string) string {
	path := "/projects/" + url.PathEscape(project)
	for _, part := range parts {
		path += "/" + url.PathEscape(part)
	}
	return path
}

// VersionPath returns the path of the page on which a version of a contract is accepted.
func VersionPath(project, key string, version int) string {
	return ProjectPath(project, "contracts", key, "versions", strconv.Itoa(version))
}

// ShortRevision returns a revision as people quote it: a commit's hash is cut to eight characters.
func ShortRevision(revision string) string { return record.ShortRevision(revision) }
