/** Rows as JSON objects. */
@NullMarked
package io.logmill.format.json;

import org.jspecify.annotations.NullMarked;
