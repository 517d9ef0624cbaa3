/** Expressions, scripts and rollups. */
@NullMarked
package io.logmill.transform;

import org.jspecify.annotations.NullMarked;
