/** The stores, one to a package. */
@NullMarked
package io.logmill.sink;

import org.jspecify.annotations.NullMarked;
