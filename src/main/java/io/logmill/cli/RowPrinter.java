package io.logmill.cli;

import io.logmill.api.BatchHandler;
import io.logmill.format.json.RowJson;
import io.logmill.row.RowBatch;
import java.io.OutputStream;
import tools.jackson.core.JsonGenerator;

/** Prints rows as lines of JSON. */
final class RowPrinter implements BatchHandler<RowBatch> {
    private final JsonGenerator json;

    RowPrinter(OutputStream out) {
        this.json = RowJson.generator(out);
    }

    @Override
    public void accept(RowBatch rows) {
        for (int row = 0; row < rows.size(); row++) {
            RowJson.write(json, rows, row);
            json.writeRaw('\n');
        }
        json.flush();
    }
}
