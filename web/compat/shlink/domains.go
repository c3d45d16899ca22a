package shlink

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"terse/app/domains"
	"terse/app/shlink"
	"terse/internal/nullable"
	"terse/models"
)

// heldDomains leaves out those that are not verified yet.
func (h *Handler) heldDomains(c *call) ([]*models.Domain, error) {
	claimed, err := h.Domains.List(c, c.actor)
	return slices.DeleteFunc(claimed, func(domain *models.Domain) bool { return !domain.Verified() }), err
}

// findDomain returns nil for Terse's own host.
func (h *Handler) findDomain(c *call, authority string) (*models.Domain, error) {
	host := h.host(c, authority)
	if h.Hosts.Own(host) {
		return nil, nil
	}
	held, err := h.heldDomains(c)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(held, func(domain *models.Domain) bool { return domain.Host == host }); i >= 0 {
		return held[i], nil
	}
	missing := newProblem(http.StatusNotFound, "domain-not-found", "Domain not found",
		fmt.Sprintf("%.200q is not one of this workspace’s verified domains.", authority))
	missing.Authority = authority
	return nil, missing
}

func redirectsOf(domain *models.Domain) shlink.Redirects {
	notFound := nullable.Of(domain.NotFound.URL)
	return shlink.Redirects{BaseURL: nullable.Of(domain.Root.URL), Regular404: notFound, InvalidShortURL: notFound}
}

func (h *Handler) listDomains(c *call) error {
	held, err := h.heldDomains(c)
	if err != nil {
		return err
	}
	var list shlink.Domains
	for _, domain := range append([]*models.Domain{{}}, held...) {
		given := shlink.Domain{Domain: h.Hosts.Authority(domain.Host), IsDefault: domain.Host == c.defaultHost, Redirects: redirectsOf(domain)}
		if given.IsDefault {
			list.Data = slices.Insert(list.Data, 0, given)
		} else {
			list.Data = append(list.Data, given)
		}
	}
	return c.answer(map[string]shlink.Domains{"domains": list})
}

func (h *Handler) setRedirects(c *call) error {
	in, err := bodyInputs(c.echo)
	if err != nil {
		return err
	}
	authority, root := in.required("domain"), in.text("baseUrlRedirect")
	regular, unknownCode := in.text("regular404Redirect"), in.text("invalidShortUrlRedirect")
	if err := in.refusal(); err != nil {
		return err
	}
	domain, err := h.findDomain(c, authority)
	if err != nil {
		return err
	} else if domain == nil {
		return invalid(h.Hosts.Authority("")+" is shared by every workspace. Only a custom domain has redirects of its own.", "domain")
	}
	notFound := cmp.Or(unknownCode, regular)
	if regular != nil && unknownCode != nil && *regular != *unknownCode {
		// A form sends both. Filling in only one of two empty fields asks for nothing else of the other.
		if domain.NotFound.URL != "" || (*regular != "" && *unknownCode != "") {
			return invalid("A domain has one address here for everything that is not found. Give both the same value.",
				"regular404Redirect", "invalidShortUrlRedirect")
		}
		notFound = new(*regular + *unknownCode)
	}
	if domain, err = h.Domains.Update(c, c.actor, domain.ID, domains.Patch{Root: root, NotFound: notFound}); err != nil {
		return err
	}
	return c.answer(redirectsOf(domain))
}
