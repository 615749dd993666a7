package org.nexq.internal.front.transport.net;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the file in a multipart form as it streams by. Its size is known, so its bytes need no search for the boundary.
 * Netty's own decoder would hold in memory a part that has no filename, which some consoles send.
 */
final class UploadForm {
    /** The most that may stand before the file, and again after it. */
    private static final int MAX_OTHER_BYTES = 16 << 10;

    private static final Pattern TYPE = Pattern.compile("(?i)multipart/form-data\\s*;.*?\\bboundary=\"?([^\";]{1,70})");
    private static final Pattern FILE_PART =
            Pattern.compile("(?i)content-disposition:[^\r]*?[; ]name=(\"file\"|file[;\r])");

    interface Sink {
        void write(ByteBuffer bytes) throws IOException;
    }

    private final String delimiter;
    private final int size;

    /**
     * The bytes before the file, and later those after it, a character each. The first delimiter lacks its line break.
     */
    private final StringBuilder text = new StringBuilder("\r\n");

    private int searchedTo;
    private boolean foundFile;
    private int missingBytes;

    UploadForm(@Nullable String contentType, int size) throws FileRefusal {
        Matcher type = TYPE.matcher(String.valueOf(contentType));
        if (!type.lookingAt()) {
            throw FileRefusal.badUpload("The body must be multipart/form-data.");
        }
        delimiter = "\r\n--" + type.group(1).strip();
        this.size = size;
        missingBytes = size;
    }

    /** Takes the body's next bytes. */
    void read(ByteBuf bytes, Sink file) throws FileRefusal, IOException {
        while (!foundFile && bytes.isReadable()) {
            text.append((char) bytes.readUnsignedByte());
            if (text.length() > MAX_OTHER_BYTES) {
                throw noFile();
            } else if (text.length() >= 4 && text.indexOf("\r\n\r\n", text.length() - 4) >= 0) {
                onBlankLine();
            }
        }
        int ofFile = Math.min(missingBytes, bytes.readableBytes());
        if (ofFile > 0) {
            file.write(bytes.readSlice(ofFile).nioBuffer());
            missingBytes -= ofFile;
        }
        if (foundFile && text.length() + bytes.readableBytes() > MAX_OTHER_BYTES) {
            throw wrongSize();
        }
        text.append(bytes.toString(StandardCharsets.ISO_8859_1));
    }

    /** Checks the body at its end. */
    void finish() throws FileRefusal {
        if (!foundFile) {
            throw noFile();
        } else if (missingBytes > 0 || text.indexOf(delimiter) != 0) {
            throw wrongSize();
        }
    }

    /** The first blank line after a delimiter ends that part's headers. */
    private void onBlankLine() {
        int part = text.indexOf(delimiter, searchedTo);
        searchedTo = text.length();
        if (part >= 0 && FILE_PART.matcher(text).region(part, text.length()).find()) {
            foundFile = true;
            text.setLength(0);
        }
    }

    private static FileRefusal noFile() {
        return FileRefusal.badUpload("The form has no part named file in its first 16 KiB.");
    }

    private FileRefusal wrongSize() {
        return FileRefusal.badUpload("The file must have the " + size + " bytes that were announced.");
    }
}
