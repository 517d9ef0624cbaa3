/** Who may use which route: bearer tokens, or on loopback anyone but another site's page. */
@NullMarked
package io.logmill.server.security;

import org.jspecify.annotations.NullMarked;
