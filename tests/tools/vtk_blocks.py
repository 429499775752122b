"""Reads what VTK has made of a solution."""

from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet


def cell_arrays(blocks):
    """By the name of the block, and then of the array."""
    arrays = {}
    for i in range(blocks.GetNumberOfBlocks()):
        data = blocks.GetBlock(i).GetCellData()
        arrays[blocks.GetMetaData(i).Get(vtkCompositeDataSet.NAME())] = {
            data.GetArrayName(k): vtk_to_numpy(data.GetArray(k)).copy()
            for k in range(data.GetNumberOfArrays())}
    return arrays
