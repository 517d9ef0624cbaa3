package io.logmill.sink.files;

import java.nio.file.Path;

class LocalFileSinkTest extends FileSinkContract {
    @Override
    protected String location() {
        return localCopy().toString();
    }

    @Override
    protected Path localCopy() {
        return home.resolve("a table");
    }
}
