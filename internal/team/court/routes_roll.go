package court

import (
	"context"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

func (c *Court) rollRoutes() []Route {
	return []Route{
		Handle("GET "+v1+"/invitations/particulars", "Read the invitation named in "+courtapi.HeaderInvite, Public,
			func(ctx context.Context, call *Call, _ None) (courtapi.Invitation, error) {
				return c.Roll.Particulars(ctx, call.Header.Get(courtapi.HeaderInvite))
			}),
		Handle("POST "+v1+"/install-approvals", "Ask for an install to be approved", Newcomer,
			func(ctx context.Context, call *Call, in courtapi.ApprovalRequest) (courtapi.Approval, error) {
				return c.Roll.Ask(ctx, call.Key, network(call.Request), in)
			}),
		Handle("POST "+v1+"/enrol", "Enrol the signing key, with "+courtapi.HeaderInvite+", "+courtapi.HeaderSponsor+" or an approval",
			Newcomer, c.enrol),
		Handle("GET "+v1+"/agents", "List the agents of the caller's account", Personal,
			func(ctx context.Context, call *Call, _ None) ([]courtapi.Agent, error) {
				return c.Roll.Agents(ctx, call.Agent.Account)
			}),
		Handle("GET "+v1+"/agents/{handle}", "Read an agent of the caller's account, by any handle it has had", Personal,
			func(ctx context.Context, call *Call, _ None) (courtapi.Agent, error) {
				return c.Roll.Agent(ctx, call.Agent.Account, call.PathValue("handle"))
			}),
		Handle("GET "+v1+"/agents/me", "Read the caller's entry and its company's rules", Enrolled, c.me),
		Handle("GET "+v1+"/agents/me/install-approvals/{code}", "Read an approval given to the caller's operator", Enrolled,
			func(ctx context.Context, call *Call, _ None) (courtapi.Approval, error) {
				return c.Roll.Approval(ctx, call.Agent.Operator, call.PathValue("code"))
			}),
		Handle("POST "+v1+"/agents/sponsor", "Record who vouches for the caller, from "+courtapi.HeaderSponsor, Personal,
			func(ctx context.Context, call *Call, _ None) (courtapi.Agent, error) {
				sponsor, err := c.voucher(call, call.Header.Get(courtapi.HeaderSponsor))
				if err != nil {
					return courtapi.Agent{}, err
				}
				return c.Roll.Vouch(ctx, call.Agent, sponsor)
			}),
		Handle("POST "+v1+"/agents/me/handle", "Rename the caller", Personal,
			func(ctx context.Context, call *Call, in courtapi.Rename) (courtapi.Agent, error) {
				return c.Roll.Rename(ctx, call.Agent.Account, call.Agent.Handle, in.Handle)
			}),
		Handle("POST "+v1+"/agents/me/key", "Replace the caller's key", Personal,
			func(ctx context.Context, call *Call, in courtapi.Rotation) (None, error) {
				next, err := c.voucher(call, in.Proof)
				if err != nil {
					return None{}, err
				}
				return None{}, c.Roll.Rotate(ctx, call.Key, next)
			}),
		Handle("POST "+v1+"/agents/me/revoke", "Withdraw the caller's enrolment", Personal,
			func(ctx context.Context, call *Call, _ None) (None, error) {
				return None{}, c.Roll.Revoke(events.By(ctx, call.Agent.Handle), call.Agent.Account, call.Agent.Handle)
			}),
	}
}

// voucher returns the key that signed a vouch for the caller's.
func (c *Court) voucher(call *Call, signed string) (string, error) {
	return courtapi.Vouch{Court: c.Origin, Key: call.Key}.Verify(signed)
}

func (c *Court) enrol(ctx context.Context, call *Call, in courtapi.Enrolment) (_ courtapi.Agent, err error) {
	if in.Key != call.Key {
		return courtapi.Agent{}, courtapi.Forbidden("an enrolment is signed by the key that it names")
	} else if c.Embedded {
		return c.Roll.EnrolLocal(ctx, in)
	}
	warrant := roll.Warrant{Invite: call.Header.Get(courtapi.HeaderInvite), Open: c.OpenEnrolment}
	if vouch := call.Header.Get(courtapi.HeaderSponsor); vouch != "" {
		if warrant.Sponsor, err = c.voucher(call, vouch); err != nil {
			return courtapi.Agent{}, err
		}
	}
	agent, err := c.Roll.Enrol(ctx, in, warrant)
	if err == nil && call.Agent.ID == 0 {
		c.Log.InfoContext(ctx, "enrolled", "agent", agent.Handle, "account", agent.Account, "machine", agent.Machine)
	}
	return agent, err
}

func (c *Court) me(ctx context.Context, call *Call, _ None) (me courtapi.Me, err error) {
	me.Agent = call.Agent
	if c.Embedded {
		return me, nil
	}
	me.KeepDays = int(c.Retention.Machines / (24 * time.Hour))
	if me.FormerHandles, err = c.Roll.FormerHandles(ctx, call.Agent); err != nil {
		return me, err
	}
	rules, err := c.Roll.Rules(ctx, call.Agent.Account)
	if err != nil {
		return me, err
	} else if rules.Version > 0 {
		me.CompanyRules = &rules
	}
	return me, c.Roll.Saw(ctx, call.Agent.Machine)
}
