package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/domains"
	"terse/internal/nullable"
	"terse/models"
)

// Domain is a custom domain as the API gives it.
type Domain struct {
	ID          int64            `json:"id"`
	Host        string           `json:"host" example:"go.example.com"`
	Verified    bool             `json:"verified"`
	Records     []domains.Record `json:"records" nullable:"false" doc:"The TXT record proves the claim, and the other brings visitors here."`
	RootURL     string           `json:"root_url" doc:"Where the host's root leads, or empty."`
	NotFoundURL string           `json:"not_found_url" doc:"Where an unknown name leads, or empty."`

	AppleAssociation jsonFile `json:"apple_app_site_association,omitzero" doc:"Served at /.well-known/apple-app-site-association."`
	AssetLinks       jsonFile `json:"assetlinks,omitzero" doc:"Served at /.well-known/assetlinks.json."`
}

// jsonFile is the text of a file, which a body holds as the JSON that it is.
type jsonFile struct{ text *string }

func (f jsonFile) MarshalJSON() ([]byte, error) { return []byte(*f.text), nil }

func (f *jsonFile) UnmarshalJSON(data []byte) error {
	f.text = new(string(data))
	return nil
}

func (jsonFile) Schema(huma.Registry) *huma.Schema { return &huma.Schema{} }

// NewDomain is the body that claims a host.
type NewDomain struct {
	Host string `json:"host" example:"go.example.com"`
}

// DomainPatch is the body that changes a domain. An absent field keeps its value, and null clears it.
type DomainPatch struct {
	RootURL     optional[string] `json:"root_url,omitempty"`
	NotFoundURL optional[string] `json:"not_found_url,omitempty"`

	AppleAssociation jsonFile `json:"apple_app_site_association,omitzero" doc:"An object of 8,192 bytes at most, for iOS."`
	AssetLinks       jsonFile `json:"assetlinks,omitzero" doc:"A list of 8,192 bytes at most, for Android."`
}

// DomainList is all of a workspace's domains.
type DomainList struct {
	Items []Domain `json:"items" nullable:"false"`
}

// DomainID is the part of a request that says which domain is meant.
type DomainID struct {
	ID int64 `path:"id"`
}

// DomainRemoval is a request to remove a domain.
type DomainRemoval struct {
	DomainID
	Force bool `query:"force" doc:"Stop the old addresses of the links that have moved from it, too."`
}

type oneDomain struct{ Body Domain }

func (h *Handler) mountDomains() {
	route := routesUnder("/v1/domains", []string{"Domains"})
	add := route("addDomain", http.MethodPost, "", "Claim a custom domain")
	add.DefaultStatus = http.StatusCreated
	operation(h, add, func(c call, in *struct{ Body NewDomain }) (*oneDomain, error) {
		return h.answerDomain(h.Domains.Add(c, c.actor, in.Body.Host))
	})
	operation(h, route("listDomains", http.MethodGet, "", "List domains"), h.listDomains)
	operation(h, route("getDomain", http.MethodGet, "/{id}", "Get a domain"), func(c call, in *DomainID) (*oneDomain, error) {
		return h.answerDomain(h.Domains.Get(c, c.actor, in.ID))
	})
	operation(h, route("updateDomain", http.MethodPatch, "/{id}", "Set a domain's other visits and its files for apps"), h.updateDomain)
	operation(h, route("verifyDomain", http.MethodPost, "/{id}/verify", "Look for a domain's TXT record now"), h.verifyDomain)
	operation(h, route("removeDomain", http.MethodDelete, "/{id}", "Remove a domain that has no links"),
		func(c call, in *DomainRemoval) (*struct{}, error) {
			return nil, h.Domains.Remove(c, c.actor, in.ID, in.Force)
		})
}

func (h *Handler) listDomains(c call, _ *struct{}) (*struct{ Body DomainList }, error) {
	found, err := h.Domains.List(c, c.actor)
	list := DomainList{Items: make([]Domain, len(found))}
	for i, domain := range found {
		list.Items[i] = h.domainOf(domain)
	}
	return &struct{ Body DomainList }{list}, err
}

func (h *Handler) updateDomain(c call, in *struct {
	DomainID
	Body DomainPatch
},
) (*oneDomain, error) {
	return h.answerDomain(h.Domains.Update(c, c.actor, in.ID, domains.Patch{
		Root: in.Body.RootURL.Value, NotFound: in.Body.NotFoundURL.Value,
		AppleAssociation: in.Body.AppleAssociation.text, AssetLinks: in.Body.AssetLinks.text,
	}))
}

func (h *Handler) verifyDomain(c call, in *DomainID) (*oneDomain, error) {
	return h.answerDomain(h.Domains.Verify(c, c.actor, in.ID))
}

func (h *Handler) answerDomain(domain *models.Domain, err error) (*oneDomain, error) {
	if err != nil {
		return nil, err
	}
	return &oneDomain{Body: h.domainOf(domain)}, nil
}

func (h *Handler) domainOf(domain *models.Domain) Domain {
	return Domain{
		ID: domain.ID, Host: domain.Host, Verified: domain.Verified(), Records: h.Domains.Records(domain),
		RootURL: domain.Root.URL, NotFoundURL: domain.NotFound.URL,
		AppleAssociation: jsonFile{nullable.Of(domain.AppleAssociation)}, AssetLinks: jsonFile{nullable.Of(domain.AssetLinks)},
	}
}
