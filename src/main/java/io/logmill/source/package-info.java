/** Where messages come from, one source to a package. */
@NullMarked
package io.logmill.source;

import org.jspecify.annotations.NullMarked;
