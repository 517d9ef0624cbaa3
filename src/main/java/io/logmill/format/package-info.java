/** File formats, one to a package. */
@NullMarked
package io.logmill.format;

import org.jspecify.annotations.NullMarked;
