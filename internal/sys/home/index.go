package home

// Index is the folder of the web pages' search index. It is a cache that holds
// the words of the chains, so whatever deletes lines deletes it too.
func (h Home) Index() string { return h.Path("index") }
