// Package witness tests the Clerk with real accounts.
package witness
