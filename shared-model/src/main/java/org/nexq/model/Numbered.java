package org.nexq.model;

/** An enum whose constants have numbers of their own on the wire. Those of any other enum are numbered from 0. */
public interface Numbered {
    /** The constant's number, taken as unsigned. */
    int number();
}
