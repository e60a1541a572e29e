// Package packages tests that what we ship installs outside the checkout and guards a real launcher.
package packages
