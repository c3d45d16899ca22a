package shlink

import (
	"cmp"

	"terse/app/links"
	"terse/app/shlink"
	"terse/internal/fault"
	"terse/internal/nullable"
)

func (h *Handler) getRules(c *call, link *links.Link) error {
	rules, err := shlink.SpellRules(link.Controls().Rules)
	if err != nil {
		return err
	}
	return c.answer(shlink.RuleList{DefaultLongURL: link.Destination, RedirectRules: rules})
}

func (h *Handler) setRules(c *call, link *links.Link) error {
	in, err := bodyInputs(c.echo)
	if err != nil {
		return err
	}
	given := decoded[[]shlink.Rule](in, "redirectRules", "a list of rules, each with a longUrl and conditions")
	// Rules that could not be listed are not replaced unseen.
	_, unlisted := shlink.SpellRules(link.Controls().Rules)
	rules, err := shlink.ReadRules(nullable.Value(given), link.Controls().Rules)
	if err := cmp.Or(in.refusal(), unlisted, fault.Blame(links.FieldRules, err)); err != nil {
		return err
	}
	if link, err = h.Links.Update(c, c.actor, link.ID, links.Patch{Controls: links.Controls{Rules: &rules}}); err != nil {
		return err
	}
	return h.getRules(c, link)
}
