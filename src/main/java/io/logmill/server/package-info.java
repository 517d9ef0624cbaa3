/** The service: Spring's wiring, the routes for operators, and health. */
@NullMarked
package io.logmill.server;

import org.jspecify.annotations.NullMarked;
