/** The functions and aggregates that need no plug-in. */
@NullMarked
package io.logmill.transform.builtin;

import org.jspecify.annotations.NullMarked;
