package server

import (
	"terse/app/audience"
	"terse/app/demo"
	"terse/app/folding"
)

// Demo returns the maker of sample data. Its gate has no outside source, whose calls cost money.
func (s *Server) Demo() *demo.Filler {
	gate, links := *s.Links.Gate, *s.Links
	gate.Sources, links.Gate = nil, &gate
	return &demo.Filler{DB: s.DB, Accounts: s.Accounts, Plans: s.Plans, Links: &links, Folder: folding.New(s.DB, audience.New())}
}
