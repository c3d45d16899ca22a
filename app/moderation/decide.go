package moderation

import (
	"context"
	"slices"

	"golang.org/x/net/publicsuffix"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/blocks"
	"terse/app/destination"
	"terse/internal/fault"
	"terse/models"
)

// Action is what an admin does about a link.
type Action string

// The actions.
const (
	Dismiss      Action = "dismiss"
	Reopen       Action = "reopen"
	BlockLink    Action = "block_link"
	BlockHost    Action = "block_host"
	SuspendOwner Action = "suspend_owner"
)

// Decision is what an admin does about a link.
type Decision struct {
	Action Action `json:"action" enum:"dismiss,reopen,block_link,block_host,suspend_owner"`
	Reason string `json:"reason" doc:"Owners see the reason for a block."`
	Host   string `json:"host,omitempty" doc:"The case's host, or one of its other_hosts. With it, block_host is refused if the link has since been pointed elsewhere."`
	// Seen keeps an owner who edits the link meanwhile from getting an innocent page refused.
	Seen string `json:"seen,omitempty" doc:"The case's digest. If the destinations have since changed, block_link refuses none."`
}

// Decide acts on a link, reported or not. A block or a suspension upholds its open reports.
func (s *Service) Decide(ctx context.Context, actor access.Actor, linkID int64, decision Decision) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	reason, err := parseReason(decision.Reason)
	if err != nil {
		return err
	}
	if decision.Action == SuspendOwner {
		return s.suspendOwner(ctx, linkID, reason)
	}
	return s.withLink(ctx, linkID, func(tx *models.Tx, link *models.Link) error {
		switch decision.Action {
		case Dismiss:
			return refile(tx, link, Open, Dismissed, "dismiss reports", reason)
		case Reopen:
			return refile(tx, link, Dismissed, Open, "reopen reports", reason)
		case BlockLink:
			return s.blockLink(tx, link, reason, decision.Seen)
		case BlockHost:
			block, err := onChosenHost(link, decision.Host)
			if err != nil {
				return err
			}
			return s.uphold(tx, link, &block, reason)
		default:
			return fault.New(fault.Invalid, "The action must be dismiss, reopen, block_link, block_host or suspend_owner.").On("action")
		}
	})
}

func (s *Service) blockLink(tx *models.Tx, link *models.Link, reason, seen string) error {
	block := blocks.OnLink(link)
	if err := s.uphold(tx, link, &block, reason); err != nil {
		return err
	}
	if seen != "" && seen != digestOf(link.Destinations()) {
		return nil
	}
	return blocks.RefuseDestinations(tx, &block)
}

func onChosenHost(link *models.Link, host string) (models.Block, error) {
	for _, block := range blockableHosts(link.Destinations()) {
		if block.Pattern == host {
			return block, nil
		}
	}
	block, err := onHost(link.Destination)
	if err == nil && host != "" && host != block.Pattern {
		err = fault.New(fault.Conflict, "This link now leads to %s, so nothing was blocked. To block %s, add it to the blocklist.",
			block.Pattern, host).On("action")
	}
	return block, err
}

// blockableHosts lists each address's host and its registered domain, since a phishing wave uses many subdomains.
func blockableHosts(addresses []string) (hosts []models.Block) {
	for _, address := range addresses {
		own, err := onHost(address)
		if err != nil {
			continue
		}
		candidates := []models.Block{own}
		if registered, err := publicsuffix.EffectiveTLDPlusOne(own.Pattern); err == nil {
			if wider, err := blocks.ParsePattern(registered); err == nil && wider.Anchor == own.Anchor {
				candidates = append(candidates, wider)
			}
		}
		for _, block := range candidates {
			if !slices.ContainsFunc(hosts, func(known models.Block) bool { return known.Pattern == block.Pattern }) {
				hosts = append(hosts, block)
			}
		}
	}
	return hosts
}

func onHost(address string) (models.Block, error) {
	url, err := destination.ParseStored(address)
	if err != nil {
		return models.Block{}, err
	}
	if url.Host == "" {
		return models.Block{}, fault.New(fault.Invalid, "This link opens an app, and has no host to block. Block the link.").On("action")
	}
	block, err := blocks.ParsePattern(url.Host)
	return block, fault.Blame("action", err)
}

func refile(tx *models.Tx, link *models.Link, from, to, action, reason string) error {
	moved, err := moveReports(tx, link.ID, from, to)
	if err != nil {
		return err
	}
	if moved == 0 {
		return fault.New(fault.Conflict, "This link has no %s reports.", from)
	}
	return audit.Record(tx, action, link.Code, reason)
}

func (s *Service) uphold(tx *models.Tx, link *models.Link, block *models.Block, reason string) error {
	if _, err := moveReports(tx, link.ID, Open, Upheld); err != nil {
		return err
	}
	block.Source, block.Reason = blocks.SourceAdmin, reason
	return s.blocks.Put(tx, block)
}

// suspendOwner does without withLink, because the admins' lock comes before the owner's.
func (s *Service) suspendOwner(ctx context.Context, linkID int64, reason string) error {
	link, err := s.summary(ctx, linkID)
	if err != nil {
		return err
	}
	if link.Anonymous {
		return fault.New(fault.Invalid, "This link was made without an account, so there is nobody to suspend.").On("action")
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := s.accounts.Suspend(tx, link.OwnerID, reason); err != nil {
			return err
		}
		_, err := moveReports(tx, linkID, Open, Upheld)
		return err
	})
}

// Lift removes any one block, and says what stays blocked, if anything. Lifting a block on an owner restores their account.
func (s *Service) Lift(ctx context.Context, actor access.Actor, blockID int64) (remaining string, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return remaining, err
	}
	var block models.Block
	if err := s.db.Read(ctx).Where("id = ?", blockID).Take(&block).Error; err != nil {
		return "", missingAs(err, errNoBlock)
	}
	if err := s.lift(ctx, block); err != nil {
		return "", err
	}
	return s.blocks.Remaining(ctx, &block)
}

func (s *Service) lift(ctx context.Context, block models.Block) error {
	switch block.Scope {
	case models.BlockLink:
		return s.withLink(ctx, block.SubjectID(), func(tx *models.Tx, link *models.Link) error { return s.blocks.Overrule(tx, link, &block) })
	case models.BlockOwner:
		return s.db.Write(ctx, func(tx *models.Tx) error { return s.accounts.Restore(tx, block.SubjectID()) })
	default:
		return s.db.Write(ctx, func(tx *models.Tx) error { return s.blocks.Lift(tx, &block) })
	}
}
