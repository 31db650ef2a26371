package api

import (
	"assent/internal/model/contract"
	"assent/internal/model/template"
)

// TemplateVersion names one version of a template.
type TemplateVersion struct {
	Ref     string         `json:"ref" doc:"The layer and the number, such as project-2 or instance-1."`
	Layer   template.Layer `json:"layer"`
	Version int            `json:"version"`
	Digest  string         `json:"digest"`
	Current bool           `json:"current"`
	// Published is nil for the instance's.
	Published *Note  `json:"published,omitempty"`
	Restores  string `json:"restores,omitempty" doc:"The version that a rollback copied."`
}

// TemplateSummary is a template, at one of its versions.
type TemplateSummary struct {
	TemplateVersion
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Owner       *Who   `json:"owner,omitempty"`
	Shadows     string `json:"shadows,omitempty" doc:"The instance's version that the project's is used in place of."`
	Disabled    *Note  `json:"disabled,omitempty"`
	URL         string `json:"url"`
}

// Template is all of one version.
type Template struct {
	TemplateSummary
	Base       int                  `json:"base" doc:"The project's newest version, or 0."`
	Parameters []template.Parameter `json:"parameters" nullable:"false"`
	Contract   contract.Document    `json:"contract" doc:"With its blanks."`
	YAML       string               `json:"yaml"`
	CanUse     Permit               `json:"can_use"`
	CanChange  Permit               `json:"can_change"`
	Acceptance *TemplateAcceptance  `json:"acceptance,omitempty" doc:"Given when a version is read."`
}

// ReadTemplate asks for a version of a template.
type ReadTemplate struct {
	ByID
	Ref string `query:"ref" json:"-" doc:"The current version unless given."`
}

// NewTemplate publishes the project's next version of a template.
type NewTemplate struct {
	InProject
	Name     string   `json:"name"`
	Base     int      `json:"base,omitempty" doc:"The project's newest version, or 0 if it has none."`
	Document Document `json:"document"`
	Comment  string   `json:"comment,omitempty"`
}

// Rollback publishes a copy of an earlier version.
type Rollback struct {
	ByID
	Ref     string `json:"ref"`
	Base    int    `json:"base"`
	Comment string `json:"comment,omitempty"`
}

// CompareTemplate asks what differs between two versions.
type CompareTemplate struct {
	ByID
	From string `query:"from" json:"-" doc:"The one before the other unless given."`
	To   string `query:"to" json:"-" doc:"The current version unless given."`
}

// TemplateComparison is what differs between two versions.
type TemplateComparison struct {
	From  TemplateVersion `json:"from"`
	To    TemplateVersion `json:"to"`
	Parts []string        `json:"parts" nullable:"false"`
	Lines []ChangedLine   `json:"lines" nullable:"false"`
}

// UseTemplate fills in a template's current version.
type UseTemplate struct {
	ByID
	Arguments map[string]string `json:"arguments,omitempty"`
	Digest    string            `json:"digest,omitempty" doc:"If given, the template's current version must have it."`
	Key       string            `json:"key,omitempty" doc:"The contract's. Unless given, a new one is made of its title."`
	Base      int               `json:"base,omitempty" doc:"That contract's latest version, or 0 if it is new."`
}

// TemplatePreview is the contract that some arguments would make.
type TemplatePreview struct {
	Template  Template          `json:"template"`
	Arguments map[string]string `json:"arguments"`
	Defaulted []string          `json:"defaulted" nullable:"false"`
	Contract  contract.Document `json:"contract"`
	Digest    string            `json:"digest"`
	YAML      string            `json:"yaml"`
}
