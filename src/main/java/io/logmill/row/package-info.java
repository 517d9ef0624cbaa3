/** Types, schemas, batches of records and of columns, dead letters, and text-to-value conversion. */
@NullMarked
package io.logmill.row;

import org.jspecify.annotations.NullMarked;
