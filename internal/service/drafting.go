package service

// DraftingModel names the model that drafts requests, if the server has one.
func (tx *Tx) DraftingModel() string { return tx.service.Drafting.Model }
